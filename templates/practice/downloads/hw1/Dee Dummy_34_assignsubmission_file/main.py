days = int(input())
warmest = int(input())
for _ in range(days - 1):
    warmest = max(warmest, int(input()))
print(warmest)
