def top_k(numbers: list[int], k: int) -> list[int]:
    if k > len(numbers):
        raise ValueError("there are too few numbers")
    return sorted(numbers, reverse=True)[:k]
