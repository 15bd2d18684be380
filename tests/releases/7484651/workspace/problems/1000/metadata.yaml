title: Stored Sum
timeLimitMs: 5000
memoryLimitMb: 256
