def top_k(numbers: list[int], k: int) -> list[int]:
    left = list(numbers)
    largest = []
    for _ in range(k):
        largest.append(max(left))
        left.remove(largest[-1])
    return largest
