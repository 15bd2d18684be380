# A connected simple graph, and two different vertices
N: 2..1000, M: N - 1..min(10^4, N * (N - 1) / 2)
repeat M as connected graph
    u: 1..N, v: 1..N
end
start: 1..N, goal: 1..N
require start != goal
