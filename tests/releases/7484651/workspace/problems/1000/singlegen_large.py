print(900, 900)
