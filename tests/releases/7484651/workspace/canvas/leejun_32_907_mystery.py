print("which problem?")
