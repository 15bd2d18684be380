# Grades the submissions on four runners, and merges their reports.
# Copy this file to .github/workflows/, and replace OWNER/grader@main with your copy of the grader.
name: Grade in shards

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/grader@main
        with:
          arguments: >-
            grade --exit-zero --shard ${{ matrix.shard }}/${{ strategy.job-total }}
            --json shard-${{ matrix.shard }}.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          overwrite: true

  merge:
    needs: shard
    # Merge even if a shard fails. The merge then reports the finished work, or names the missing shard.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      - uses: OWNER/grader@main
        with:
          arguments: merge shard-*.json --json report.json --csv grades.csv
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: reports
          path: |
            report.json
            grades.csv
          overwrite: true
