#!/usr/bin/env python3
"""Holds kmeans.c against what a clustering that has settled must be."""

import math
import random

from example import ExampleTest, main, numbers, save

POINTS, WIDTH, CLUSTERS = 1024, 64, 16
SIZES = {"points": POINTS, "width": WIDTH, "clusters": CLUSTERS}

Points = list[list[float]]


def blobs(count: int, noise: int) -> Points:
    """Points near `count` places, in eighths, which float16 holds and float32 sums exactly."""
    generator = random.Random(1)
    places = [[generator.randint(-40, 40) for _ in range(WIDTH)] for _ in range(count)]
    return [
        [(x + generator.randint(-noise, noise)) / 8 for x in generator.choice(places)]
        for _ in range(POINTS)
    ]


class KMeans(ExampleTest):
    program = "kmeans"

    def write(self, points: Points, transposed: int = 0) -> dict[str, object]:
        rows = zip(*points, strict=True) if transposed else points
        save(self.folder / "points.npy", "<f2", [x for row in rows for x in row])
        return {**SIZES, "input": self.folder / "points.npy", "transposed": transposed}

    def centres(self) -> Points:
        elements = self.saved("centres")
        return [elements[i : i + WIDTH] for i in range(0, len(elements), WIDTH)]

    def check_settled(self, points: Points, transposed: int) -> None:
        output = self.output_of(**self.write(points, transposed), rounds=100)
        centres, labels = self.centres(), self.saved("labels")
        changes = numbers(output, "# labels changed")
        self.assertEqual((changes[0], changes[-1]), (POINTS, 0))

        distances = [[math.dist(point, centre) for centre in centres] for point in points]
        self.assertEqual(labels, [row.index(min(row)) for row in distances])
        spread = sum(min(row) ** 2 for row in distances)
        self.assertAlmostEqual(numbers(output, "distances #")[-1], spread, delta=1e-5 * spread)

        for label in set(labels):
            members = [point for point, own in zip(points, labels, strict=True) if own == label]
            mean = [sum(column) / len(members) for column in zip(*members, strict=True)]
            self.assertLess(math.dist(centres[label], mean), 1e-5)

    def test_points_have_the_nearest_centre_and_centres_are_means(self) -> None:
        self.check_settled(blobs(24, noise=30), transposed=0)

    def test_the_points_may_be_transposed(self) -> None:
        self.check_settled(blobs(24, noise=30), transposed=1)

    def test_ties_go_to_the_first_centre_and_empty_clusters_stay(self) -> None:
        points = blobs(5, noise=0)
        self.check_settled(points, transposed=0)
        self.assertEqual(set(self.saved("labels")), set(range(5)))
        for centre in self.centres():
            self.assertIn(centre, points)

    def test_the_differences_are_never_stored(self) -> None:
        output = self.output_of(**self.write(blobs(24, noise=30)))
        self.assertLess(numbers(output, "# bytes at the peak")[0], POINTS * CLUSTERS * WIDTH)

    def test_a_first_centre_out_of_range_is_reported(self) -> None:
        error = self.error_of(**self.write(blobs(5, noise=0)), first=POINTS)
        self.assertIn("an index was out of range", error)


if __name__ == "__main__":
    main(KMeans)
