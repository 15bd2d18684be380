import sys
from pathlib import Path

given = Path(sys.argv[1]).read_text("latin-1").split()
print(given[0], flush=True)
if sys.stdin.readline().strip() != str(2 * int(given[0])):
    print("that is not the double", file=sys.stderr)
    sys.exit(1)
sys.exit(0)
