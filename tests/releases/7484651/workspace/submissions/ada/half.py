n = int(input())
print(n / 2 + 0.0001)
print(n)
