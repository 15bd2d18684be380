# Several tests in one file, each a permutation
T: 1..1000
repeat T
    N: 1..10^5
    p[N]: permutation
end
require sum(N) <= 10^5
