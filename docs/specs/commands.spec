# Commands, of which only one takes a number
N: 1..10_000
repeat N
    command: {"pop", "top", "push"}, x: 1..100_000 if command == "push"
end
