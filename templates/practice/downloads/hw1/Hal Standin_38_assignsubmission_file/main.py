days = int(input("Days: "))
warmest = int(input("Temperature: "))
for _ in range(days):
    warmest = max(warmest, int(input("Temperature: ")))
print("Warmest:", warmest)
