"""Clusters points by k-means, from the first centres that k-means++ chooses.

The points are another library's, such as a float16 PyTorch tensor, and are used where they lie.
Distances are written as a broadcast over points, centres and coordinates, which is never stored.
"""

import lanewise as lw


def draw(weights: lw.Array, seed: int, number: int) -> lw.Array:
    """The index of one weight, with a probability in proportion to it."""
    sums = lw.cumulative_sum(weights)
    u = lw.random_uniform((), seed=seed, first_item=number, dtype=lw.float32, device=sums.device)
    return lw.searchsorted(sums[:-1], u * sums[-1], side="right")


def choose_centres(x: lw.Array, count: int, seed: int) -> lw.Array:
    """Each further centre is a point, drawn by its squared distance from the nearest so far."""
    centres = lw.empty((count, x.shape[1]), dtype=lw.float32, device=x.device)
    nearest = lw.full(len(x), lw.inf, dtype=lw.float32, device=x.device)
    chosen = lw.asarray(0, device=x.device)
    for i in range(count):
        centres[i] = x[chosen]
        nearest[...] = lw.minimum(nearest, lw.sum((x - centres[i]) ** 2, axis=1))
        chosen = draw(nearest, seed, i)
    return centres


def label(x: lw.Array, centres: lw.Array) -> lw.Array:
    return lw.argmin(lw.sum((x[:, None, :] - centres) ** 2, axis=-1), axis=1)


def means(x: lw.Array, labels: lw.Array, centres: lw.Array) -> lw.Array:
    """The scatter adds in the points' order, so each run gives the same bits."""
    sums = lw.zeros_like(centres)
    lw.scatter(sums, labels, x, axis=0, op="sum")
    counts = lw.astype(lw.bincount(labels, length=len(centres)), lw.float32)[:, None]
    return lw.where(counts > 0, sums / counts, centres)


def cluster(points: object, count: int, rounds: int, seed: int = 1) -> tuple[lw.Array, lw.Array]:
    """The centres, and each point's nearest, once none changes or after so many rounds."""
    x = lw.from_dlpack(points)
    lw.freeze(x)  # The owner will not write the points meanwhile, so work on them may fuse.

    centres = choose_centres(x, count, seed)
    labels = label(x, centres)
    for _ in range(rounds):
        centres = means(x, labels, centres)
        labels, before = label(x, centres), labels
        if not lw.any(labels != before):
            break

    lw.evaluate(centres, labels)
    return centres, labels


if __name__ == "__main__":
    centres, labels = cluster(lw.random_normal((10_000, 8), seed=2, dtype=lw.float16), 4, 20)
    print("Points in each cluster:", lw.bincount(labels))
