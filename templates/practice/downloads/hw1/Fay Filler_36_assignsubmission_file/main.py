best = 0
for _ in range(int(input("Days: "))):
    best = max(best, int(input("Temperature: ")))
print("Warmest:", best)
