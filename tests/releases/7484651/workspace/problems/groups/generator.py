import sys

print(int(sys.argv[1]) % 10, sys.argv[2])
