def mean(numbers: list[float]) -> float:
    if not numbers:
        raise ValueError("no numbers")
    total = 0.0
    for number in numbers:
        total += number
    return total / len(numbers)
