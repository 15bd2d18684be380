import sys
from pathlib import Path

answer = Path(sys.argv[2]).read_text("latin-1").split()
output = sys.stdin.buffer.read().decode("latin-1").split()
if output[:1] != answer:
    sys.exit(43)
if output != answer:
    Path(sys.argv[3], "score.txt").write_text("40")
    Path(sys.argv[3], "judgemessage.txt").write_text("too many words")
sys.exit(42)
