"""The NumPy form of lattice_boltzmann.c. Usage: lattice_boltzmann.py [SIDE [STEPS]]"""

import math
import sys

import numpy as np

SPEED, VISCOSITY = 0.05, 0.1
MOVES = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
cx, cy = np.float32(MOVES).T[..., None, None]
w = 4 / 9 / 4 ** (cx**2 + cy**2)


def equilibrium(rho, ux, uy):
    cu = 3 * (cx * ux + cy * uy)
    return w * rho * (1 + cu + cu**2 / 2 - 1.5 * (ux**2 + uy**2))


def step(f):
    rho = f.sum(0)
    ux, uy = (cx * f).sum(0) / rho, (cy * f).sum(0) / rho
    collided = f + (equilibrium(rho, ux, uy) - f) / (3 * VISCOSITY + 0.5)
    return np.stack([np.roll(collided[i], MOVES[i], (0, 1)) for i in range(9)])


side = int(sys.argv[1]) if len(sys.argv) > 1 else 256
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
k = 2 * math.pi / side
y = k * np.arange(side, dtype=np.float32)
x = y[:, None]
rho = 1 - 0.75 * SPEED**2 * (np.cos(2 * x) + np.cos(2 * y))
f = equilibrium(rho, -SPEED * np.cos(x) * np.sin(y), SPEED * np.sin(x) * np.cos(y))
for _ in range(steps):
    f = step(f)

energy = (((cx * f).sum(0) ** 2 + (cy * f).sum(0) ** 2) / f.sum(0)).mean() / 2
exact = SPEED**2 / 4 * math.exp(-4 * VISCOSITY * k * k * steps)
print(f"kinetic energy {energy:.6e}, in theory {exact:.6e}")
sys.exit(0 if abs(energy / exact - 1) < 0.02 else 1)
