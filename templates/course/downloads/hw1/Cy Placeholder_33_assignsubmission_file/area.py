width = int(input("Width: "))
height = int(input("Height: "))
print(width * height, "square metres")
