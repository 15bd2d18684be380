# What a legal input is. `regen` and `verify` check the cases by it, and `stress` makes new ones.
# It is optional. Each line stands for a line of the input; here are more that you can write:
#
#   R: 1..50, C: 1..R
#   repeat R
#       row: string C of ".#"
#   end
#   op: {"push", "pop"}, x: -1.00..1.00
#   require R * C >= 2

N: 1..100
a[N]: -10^9..10^9
