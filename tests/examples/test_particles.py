#!/usr/bin/env python3
"""Holds particles.c against the same simulation in plain loops, rounded as float32 is."""

import itertools
import struct
from dataclasses import dataclass

from example import ExampleTest, main, numbers

COUNT, SIDE, STEPS = 500, 6, 4
CELLS = SIDE**3


def f32(x: float) -> float:
    return float(struct.unpack("f", struct.pack("f", x))[0])


@dataclass
class Particle:
    position: list[float]
    velocity: list[float]
    number: int

    def cell(self) -> list[int]:
        return [min(int(f32(x * SIDE)), SIDE - 1) for x in self.position]

    def key(self) -> int:
        x, y, z = self.cell()
        return (x * SIDE + y) * SIDE + z


def first_particles() -> list[Particle]:
    state, particles = 1, []
    for number in range(COUNT):
        u = []
        for _ in range(6):
            state = (state * 6364136223846793005 + 1) % 2**64
            u.append((state >> 40) / 2**24)
        particles.append(Particle(u[:3], [v - 0.5 for v in u[3:]], number))
    return particles


def forces_on(particles: list[Particle]) -> list[list[float]]:
    cells = [p.cell() for p in particles]
    forces = []
    for own, (x, y, z) in zip(particles, cells, strict=True):
        force = [0.0] * 3
        for other, (i, j, k) in zip(particles, cells, strict=True):
            if abs(x - i) > 1 or abs(y - j) > 1 or abs(z - k) > 1:
                continue
            d = [f32(f32(own.position[a] - other.position[a]) * SIDE) for a in range(3)]
            overlap = f32(1 - f32(f32(f32(d[0] ** 2) + f32(d[1] ** 2)) + f32(d[2] ** 2)))
            if overlap > 0:
                force = [f32(force[a] + f32(0.5 * overlap * d[a])) for a in range(3)]
        forces.append(force)
    return forces


class Simulation:
    def __init__(self) -> None:
        self.particles = first_particles()
        self.density = [0.0] * CELLS

    def sort_into_cells(self) -> None:
        self.keys = [p.key() for p in self.particles] + [CELLS] * (COUNT - len(self.particles))
        self.order = sorted(range(COUNT), key=self.keys.__getitem__)
        self.starts = [0, *itertools.accumulate(self.keys.count(c) for c in range(CELLS))]
        self.particles.sort(key=Particle.key)

    def measure_cells(self, dt: float) -> None:
        self.bulks = [[0.0] * 4 for _ in range(CELLS)]
        for p in self.particles:
            self.density[p.key()] += dt
            for i, value in enumerate([1, *p.velocity]):
                self.bulks[p.key()][i] += value

    def step(self) -> None:
        self.sort_into_cells()
        dt = f32(f32(f32(0.1) / SIDE) / max(abs(v) for p in self.particles for v in p.velocity))
        self.measure_cells(dt)

        for p, force in zip(self.particles, forces_on(self.particles), strict=True):
            p.velocity = [f32(p.velocity[a] + f32(force[a] * dt)) for a in range(3)]
            p.position = [f32(p.position[a] + f32(p.velocity[a] * dt)) for a in range(3)]
        self.particles = [p for p in self.particles if all(0 <= x < 1 for x in p.position)]


class Particles(ExampleTest):
    program = "particles"

    def counters(self, steps: int) -> list[float]:
        """The programs and driver allocations after the first step, and after the last."""
        output = self.output_of(particles=COUNT, side=SIDE, steps=steps)
        return numbers(output, "# programs, # driver allocations")

    def test_keys_order_starts_and_particles_are_those_of_plain_loops(self) -> None:
        output = self.output_of(particles=COUNT, side=SIDE, steps=STEPS)
        expected = Simulation()
        for _ in range(STEPS):
            expected.step()
        left = [(*p.position, *p.velocity, p.number) for p in expected.particles]
        self.assertIn(CELLS, expected.keys, "some particles must have escaped")
        self.assertIn([0] * 4, expected.bulks, "some cells must be empty")

        self.assertEqual(self.saved("keys"), expected.keys)
        self.assertEqual(self.saved("order"), expected.order)
        self.assertEqual(self.saved("starts"), expected.starts)
        self.assertEqual(numbers(output, "particles left: #"), [len(left)])
        self.assertEqual(self.saved("particles")[: len(left)], left)

        sums = itertools.chain(self.saved("density"), *self.saved("bulks"))
        for seen, wanted in zip(sums, sum(expected.bulks, expected.density), strict=True):
            self.assertAlmostEqual(seen, wanted, delta=1e-5)

    def test_a_long_run_stops_making_kernels_and_allocating(self) -> None:
        self.assertEqual(self.counters(200), self.counters(400))

    def test_only_the_first_step_allocates(self) -> None:
        counters = self.counters(200)
        self.assertEqual(counters[3], counters[1])

    def test_only_the_first_two_make_kernels(self) -> None:
        """The second fuses more, since its snippets are by then known to compile."""
        self.assertEqual(self.counters(200)[2], self.counters(2)[2])


if __name__ == "__main__":
    main(Particles)
