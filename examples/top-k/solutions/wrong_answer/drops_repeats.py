import heapq


def top_k(numbers: list[int], k: int) -> list[int]:
    if k > len(numbers):
        raise ValueError
    return heapq.nlargest(k, set(numbers))
