// A Taylor-Green vortex decays in a periodic square, by the lattice Boltzmann method (D2Q9, BGK).
// The program fails unless the energy that is left is within 2% of the Navier-Stokes solution's.
//
// f[i, x, y] is the fluid at (x, y) that moves by moves[i]. Usage: lattice_boltzmann [SIDE [STEPS]]
#include <lanewise/lanewise.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double SPEED = 0.05, VISCOSITY = 0.1;
static const int64_t moves[9][2] = {{0, 0}, {1, 0},  {0, 1},   {-1, 0}, {0, -1},
                                    {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
static lw_device *device;
static lw_array *cx, *cy, *w;

static lw_array *equilibrium(lw_array *rho, lw_array *ux, lw_array *uy) {
    return LW_EVAL(device,
                   "cu = 3 * (cx * ux + cy * uy);"
                   "w * rho * (1 + cu + cu**2 / 2 - 1.5 * (ux**2 + uy**2))",
                   cx, cy, w, rho, ux, uy);
}

static lw_array *step(lw_array *f) {
    LW_SCOPE;
    lw_array *rho = LW_EVAL(device, "f.sum(0)", f), *tau = lw_float(3 * VISCOSITY + 0.5);
    lw_array *ux = LW_EVAL(device, "(cx * f).sum(0) / rho", cx, f, rho);
    lw_array *uy = LW_EVAL(device, "(cy * f).sum(0) / rho", cy, f, rho), *moved[9];
    lw_evaluate(LW_ARRAYS(rho, ux, uy)); // Stored once, as all nine moves read them.

    lw_array *collided = lw_add(f, lw_divide(lw_subtract(equilibrium(rho, ux, uy), f), tau));
    for (int i = 0; i < 9; i++)
        moved[i] = lw_roll(lw_index(collided, 0, i), 2, (int32_t[]){0, 1}, moves[i]);
    return lw_escape(lw_stack(9, moved, 0));
}

int main(int count, char **arguments) {
    int64_t side = count > 1 ? strtol(arguments[1], NULL, 10) : 256;
    int64_t steps = count > 2 ? strtol(arguments[2], NULL, 10) : 1000;
    double k = 2 * acos(-1) / (double)side, energy;

    LW_SCOPE;
    device = lw_device_open(NULL);
    lw_array *c = lw_from_host(device, LW_INT64, 4, (int64_t[]){9, 2, 1, 1}, moves);
    cx = LW_EVAL(device, "float32(c[:, 0])", c);
    cy = LW_EVAL(device, "float32(c[:, 1])", c);
    w = LW_EVAL(device, "4 / 9 / 4 ** (cx**2 + cy**2)", cx, cy);

    lw_array *y = lw_multiply(lw_float(k), lw_iota(device, LW_FLOAT32, side));
    lw_array *x = LW_EVAL(device, "y[:, None]", y), *u = lw_float(SPEED);
    lw_array *f =
        equilibrium(LW_EVAL(device, "1 - 0.75 * u**2 * (cos(2 * x) + cos(2 * y))", u, x, y),
                    LW_EVAL(device, "-u * cos(x) * sin(y)", u, x, y),
                    LW_EVAL(device, "u * sin(x) * cos(y)", u, x, y));
    for (int64_t i = 0; i < steps; i++) lw_replace(&f, step(f));

    const char *kinetic = "(((cx * f).sum(0)**2 + (cy * f).sum(0)**2) / f.sum(0)).mean() / 2";
    if (LW_READ(LW_EVAL(device, kinetic, cx, cy, f), &energy, 1) != LW_OK) {
        fprintf(stderr, "%s\n", lw_error_message());
        return 1;
    }
    double exact = SPEED * SPEED / 4 * exp(-4 * VISCOSITY * k * k * (double)steps);
    printf("kinetic energy %.6e, in theory %.6e\n", energy, exact);
    return fabs(energy / exact - 1) < 0.02 ? 0 : 1;
}
