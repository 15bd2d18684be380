# Every form that a spec can have.
N: 2..10^3, M: N - 1..min(1_000, N * (N - 1) / 2)
x: -1.00..1.00, d: {1, -1}
word: string 1..10 of "a-z"
up[N]: 0..9 sorted distinct
down[1..5]: 0..9 descending
p[N]: permutation
blank
repeat 2 as distinct lines
    op: {"pop", "push"}, value: 1..9 if op == "push"
end
repeat N - 1 as tree
    u: 1..N, v: 1..N
end
repeat M as connected graph
    a: 1..N, b: 1..N
end
repeat M as directed acyclic graph
    tail: 1..N, head: 1..N
end
require sum(up) + len(word) <= 100 and count(op == "pop") == 1
require any(up != 0) and all(p >= 1) and (not abs(d) % 2 == 0 or max(up) < 0)
repeat 1..3
    row[index]: 0..9
end
