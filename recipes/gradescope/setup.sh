#!/usr/bin/env bash
# Gradescope runs this script once, to build the image.
# The build fails if a problem's generated files are out of date, or if `verify` finds a fault.
set -euo pipefail
cd /autograder/source

# Install the compilers and interpreters that your problems and your students use.
apt-get update -q
DEBIAN_FRONTEND=noninteractive apt-get install -qy g++ python3 default-jdk-headless rustc

# `grader` is the static binary from the release's tarball. Zipping it may have removed its execute permission.
chmod +x grader
# The sandbox may run programs as another user, who must not be able to read the problems.
chmod go= .
./grader regen --check
./grader verify
