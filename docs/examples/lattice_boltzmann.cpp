// The C++ form of lattice_boltzmann.c. Usage: lattice_boltzmann_cpp [SIDE [STEPS]]
#include <lanewise/lanewise.hpp>

#include <cmath>
#include <cstdio>

namespace lw = lanewise;
using lw::array;

constexpr double SPEED = 0.05, VISCOSITY = 0.1;
constexpr int MOVES[9][2] = {{0, 0}, {1, 0},  {0, 1},   {-1, 0}, {0, -1},
                             {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

struct lattice {
    array c = astype(lw::asarray(*MOVES, {9, 2, 1, 1}), lw::float32);
    array cx = c(lw::slice(), 0), cy = c(lw::slice(), 1);
    array w = 4.0 / 9 / pow(4, cx *cx + cy * cy);

    array equilibrium(const array &rho, const array &ux, const array &uy) const {
        array cu = 3 * (cx * ux + cy * uy);
        return w * rho * (1 + cu + cu * cu / 2 - 1.5 * (ux * ux + uy * uy));
    }

    array step(const array &f) const {
        array rho = sum(f, 0), ux = sum(cx * f, 0) / rho, uy = sum(cy * f, 0) / rho;
        array collided = f + (equilibrium(rho, ux, uy) - f) / (3 * VISCOSITY + 0.5);
        std::vector<array> moved(9);
        for (int i = 0; i < 9; i++)
            moved[i] = roll(collided(i), {MOVES[i][0], MOVES[i][1]}, {0, 1});
        return stack(moved);
    }

    array kinetic_energy(const array &f) const {
        return mean((square(sum(cx * f, 0)) + square(sum(cy * f, 0))) / sum(f, 0)) / 2;
    }
};

int main(int count, char **arguments) try {
    int side = count > 1 ? std::stoi(arguments[1]) : 256;
    int steps = count > 2 ? std::stoi(arguments[2]) : 1000;
    double k = 2 * std::acos(-1) / side;

    lattice grid;
    array y = k * lw::arange(0, side, 1, lw::float32), x = y(lw::slice(), lw::newaxis);
    array rho = 1 - 0.75 * SPEED * SPEED * (cos(2 * x) + cos(2 * y));
    array f = grid.equilibrium(rho, -SPEED * cos(x) * sin(y), SPEED * sin(x) * cos(y));
    for (int i = 0; i < steps; i++) f = grid.step(f);

    double energy = grid.kinetic_energy(f).item<double>();
    double exact = SPEED * SPEED / 4 * std::exp(-4 * VISCOSITY * k * k * steps);
    std::printf("kinetic energy %.6e, in theory %.6e\n", energy, exact);
    return std::abs(energy / exact - 1) < 0.02 ? 0 : 1;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
