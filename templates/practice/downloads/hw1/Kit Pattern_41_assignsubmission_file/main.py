days = int(input("Number of days: "))
temperatures = [int(input("Temperature: ")) for _ in range(days)]
print("Maximum:", max(temperatures))
