warmest = 0
for _ in range(int(input("Days: "))):
    temperature = int(input("Temperature: "))
    warmest = max(warmest, temperature)
print("Warmest:", warmest)
