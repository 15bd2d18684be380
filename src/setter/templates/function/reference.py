"""A right solution. It gives the result of each call that has no `returns` or `raises`."""


def mean(numbers: list[float]) -> float:
    if not numbers:
        raise ValueError("there are no numbers")
    return sum(numbers) / len(numbers)
