days = int(input("Days: "))
print("Highest =", max(int(input()) for _ in range(days)))
