n = int(input())
print(1, 1) if n == 2 else print(0, n)
