# This optional file describes a valid input. `grader regen` and `grader verify` check the test cases
# against it, and `grader stress` generates new inputs from it.
# Each line here describes one line of the input. These are more examples of what you can write:
#
#   R: 1..50, C: 1..R
#   repeat R
#       row: string C of ".#"
#   end
#   op: {"push", "pop"}, x: -1.00..1.00
#   require R * C >= 2

N: 1..100
a[N]: -10^9..10^9
