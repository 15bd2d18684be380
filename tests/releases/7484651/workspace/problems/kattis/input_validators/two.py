import sys

sys.exit(42 if len(input().split()) == 2 else 43)
