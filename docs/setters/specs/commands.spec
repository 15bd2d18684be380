# A list of commands, where only push is followed by a number
N: 1..10_000
repeat N
    command: {"pop", "top", "push"}, x: 1..100_000 if command == "push"
end
