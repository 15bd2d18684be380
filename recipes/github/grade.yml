# Grades the submissions, and checks the problems.
# Keep this file in .github/workflows/, and replace OWNER/grader@main with your copy of the grader.
name: Grade

on: [push, pull_request]

permissions:
  contents: read

jobs:
  grader:
    name: ${{ matrix.arguments }}
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        arguments: [grade, regen --check, verify]
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/grader@main
        # Skip `grade` if there are no submissions, because it would fail.
        # If you grade another folder, put that folder's name in hashFiles().
        if: matrix.arguments != 'grade' || hashFiles('submissions/**') != ''
        with:
          arguments: ${{ matrix.arguments }}
