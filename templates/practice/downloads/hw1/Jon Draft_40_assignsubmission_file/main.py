temperatures = []
for _ in range(int(input("Days: "))):
    temperatures.append(input("Temperature: "))
print("Warmest:", max(temperatures))
