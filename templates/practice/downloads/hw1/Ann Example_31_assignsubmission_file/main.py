days = int(input("How many days? "))
temperatures = [int(input("Temperature: ")) for _ in range(days)]
print("The warmest day had", max(temperatures))
