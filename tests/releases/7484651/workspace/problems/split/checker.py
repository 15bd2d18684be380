import sys
from pathlib import Path

given = Path(sys.argv[1]).read_text("latin-1").split()
output = Path(sys.argv[3]).read_text("latin-1").split()
if sum(int(word) for word in output if word.isdecimal()) != int(given[0]):
    print(0)
elif "0" in output:
    print(0.5)
    print("one part is zero", file=sys.stderr)
else:
    print(1)
