# Distinct points, whose coordinates have up to two decimal places
N: 3..1000
repeat N as distinct lines
    x: -100.00..100.00, y: -100.00..100.00
end
