print(input(), "indeed")
