problem_format_version: 2025-09
name: Kattis Sum
type: scoring
limits:
  time_limit: 5
  memory: 256
