# An array, followed by Q range queries
N: 1..10^5, Q: 1..10^5
a[N]: -10^9..10^9
repeat Q
    left: 1..N, right: left..N
end
