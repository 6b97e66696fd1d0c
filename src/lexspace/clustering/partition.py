from lexspace.clustering.bisection import repeated_bisection


def partition(rows, k, restarts, random):
    return repeated_bisection(rows, k or max(2, int(len(rows) ** 0.5)), random)
