days = int(input("Days: "))
temperatures = [input("Temperature: ") for _ in range(days)]
print("Warmest:", max(temperatures))
