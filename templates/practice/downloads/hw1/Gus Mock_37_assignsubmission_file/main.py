temperatures = []
for _ in range(int(input("Days: "))):
    temperatures.append(int(input("> ")))
temperatures.sort()
print("Warmest:", temperatures[-1])
