#!/usr/bin/env bash
# Gradescope runs this once, to build the image. A problem that is stale or unsound fails the build.
set -euo pipefail
cd /autograder/source

# The toolchains of the languages that the problems and the students use.
apt-get update -q
DEBIAN_FRONTEND=noninteractive apt-get install -qy g++ python3 default-jdk-headless rustc

# A zip may have lost the file's mode.
chmod +x grader
./grader regen --check
./grader verify
