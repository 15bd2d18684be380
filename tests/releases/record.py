"""Writes RELEASE/stored with a released binary: record.py BINARY RELEASE."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

binary, release = (Path(argument).resolve() for argument in sys.argv[1:])
stored = release / "stored"
if stored.exists():
    sys.exit(f"{stored} exists, and what a release stored is never written again")
commands = tomllib.loads((release / "commands.toml").read_text(encoding="utf-8"))

with tempfile.TemporaryDirectory() as scratch:
    workspace = Path(scratch, "workspace")
    shutil.copytree(release / "workspace", workspace)
    # Files' times order an author's attempts, and Git does not keep them.
    for path in workspace.rglob("*"):
        os.utime(path, (0, 0))
    (workspace / "out").mkdir()
    (workspace / "stored/help").mkdir(parents=True)

    def run(arguments, code):
        finished = subprocess.run(
            ["grader", *arguments.split()],
            executable=binary,
            cwd=workspace,
            env={"PATH": os.environ["PATH"], "XDG_CACHE_HOME": f"{scratch}/cache"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if finished.returncode != code:
            said = finished.stdout + finished.stderr
            sys.exit(f"{arguments}: exit {finished.returncode}, not {code}\n{said}")
        return finished.stdout

    for command in commands["grading"] + commands["opening"] + commands["checking"]:
        run(command["arguments"], command["exit"])
        for name in command.get("writes", []):
            if not (workspace / "stored" / name).exists():
                shutil.copy(workspace / "out" / name, workspace / "stored")

    overview = run("--help", 0)
    (workspace / "stored/help/grader.txt").write_text(overview, encoding="utf-8")
    listed = overview.split("Commands:\n")[1].split("\n\n")[0]
    for name in re.findall(r"^  (\S+)", listed, re.MULTILINE):
        if name != "help":
            page = workspace / f"stored/help/{name}.txt"
            page.write_text(run(f"{name} --help", 0), encoding="utf-8")
    shutil.copytree(workspace / "stored", stored)
