# A tree with weights
N: 2..10^5
repeat N - 1 as tree
    u: 1..N, v: 1..N, weight: 1..1000
end
