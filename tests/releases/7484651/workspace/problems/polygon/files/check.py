import sys
from pathlib import Path

output = Path(sys.argv[2]).read_text("latin-1").split()
answer = Path(sys.argv[3]).read_text("latin-1").split()
sys.exit(0 if output == answer else 1)
