// Moves particles that repel their neighbours, in a unit cube from which they may escape.
//
// Each step sorts the particles by the cell that they are in, so that a raw kernel finds all their
// neighbours in 27 stretches of one array. The time step and the number of particles that are left
// stay on the device: no step waits.
#include "command_line.h"

#include <stddef.h>

typedef struct particle {
    float position[3], velocity[3];
    uint32_t id;
} particle;

typedef struct world {
    int32_t side; // The cells along an edge. A particle's reach is the width of one.
    float stiffness;
} world;

typedef struct bulk {
    float mass, momentum[3];
} bulk;

static const char functions[] =
    "int32_t cell_along(float x, world w) {\n"
    "    int32_t cell = (int32_t)(x * (float)w.side);\n"
    "    return cell < w.side ? cell : w.side - 1;\n"
    "}\n"
    "\n"
    "// The slots that are not in use get a key beyond every cell.\n"
    "uint32_t key_of(particle p, bool is_alive, world w) {\n"
    "    if (!is_alive) return w.side * w.side * w.side;\n"
    "\n"
    "    int32_t key = 0;\n"
    "    for (int i = 0; i < 3; i++) key = key * w.side + cell_along(p.position[i], w);\n"
    "    return key;\n"
    "}\n"
    "\n"
    "particle advance(particle p, vector force, float dt) {\n"
    "    for (int i = 0; i < 3; i++) {\n"
    "        p.velocity[i] += force.along[i] * dt;\n"
    "        p.position[i] += p.velocity[i] * dt;\n"
    "    }\n"
    "    return p;\n"
    "}\n"
    "\n"
    "bulk bulk_of(particle p) {\n"
    "    bulk b = {1, {p.velocity[0], p.velocity[1], p.velocity[2]}};\n"
    "    return b;\n"
    "}\n"
    "\n"
    "bulk add_bulks(bulk a, bulk b) {\n"
    "    a.mass += b.mass;\n"
    "    for (int i = 0; i < 3; i++) a.momentum[i] += b.momentum[i];\n"
    "    return a;\n"
    "}\n";

// A group takes one cell, and brings the particles of each neighbouring one into local memory.
static const char force_kernel[] =
    "enum { TILE = 32 };\n"
    "\n"
    "int32_t neighbour(int32_t cell, int32_t n, int32_t side) {\n"
    "    int32_t x = cell / side / side + n / 9 - 1;\n"
    "    int32_t y = cell / side % side + n / 3 % 3 - 1;\n"
    "    int32_t z = cell % side + n % 3 - 1;\n"
    "    bool exists = x >= 0 && x < side && y >= 0 && y < side && z >= 0 && z < side;\n"
    "    return exists ? (x * side + y) * side + z : -1;\n"
    "}\n"
    "\n"
    "vector add_push(vector force, particle on, particle from, world w) {\n"
    "    float d[3];\n"
    "    for (int i = 0; i < 3; i++) d[i] = (on.position[i] - from.position[i]) * (float)w.side;\n"
    "\n"
    "    float overlap = 1 - (d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);\n"
    "    if (overlap > 0)\n"
    "        for (int i = 0; i < 3; i++) force.along[i] += w.stiffness * overlap * d[i];\n"
    "    return force;\n"
    "}\n"
    "\n"
    "lw_kernel void repel(vector *forces, const particle *all, const int64_t *starts, world w) {\n"
    "    lw_local particle tile[TILE];\n"
    "    int32_t cell = (int32_t)lw_group_id(0);\n"
    "    int32_t thread = lw_item_id(0), threads = lw_group_size(0);\n"
    "\n"
    "    for (int64_t first = starts[cell]; first < starts[cell + 1]; first += threads) {\n"
    "        bool has_particle = first + thread < starts[cell + 1];\n"
    "        particle own = all[has_particle ? first + thread : first];\n"
    "        vector force = {{0, 0, 0}};\n"
    "\n"
    "        for (int32_t n = 0; n < 27; n++) {\n"
    "            int32_t other = neighbour(cell, n, w.side);\n"
    "            if (other < 0) continue;\n"
    "\n"
    "            for (int64_t at = starts[other], end = starts[other + 1]; at < end; at += TILE) "
    "{\n"
    "                int32_t count = end - at < TILE ? (int32_t)(end - at) : TILE;\n"
    "                for (int32_t j = thread; j < count; j += threads) tile[j] = all[at + j];\n"
    "                lw_barrier();\n"
    "                for (int32_t j = 0; j < count; j++) force = add_push(force, own, tile[j], "
    "w);\n"
    "                lw_barrier();\n"
    "            }\n"
    "        }\n"
    "        if (has_particle) forces[first + thread] = force;\n"
    "    }\n"
    "}\n";

enum { PARTICLE, WORLD, BULK, VECTOR, STRUCT_COUNT };

typedef struct simulation {
    lw_device *device;
    int64_t slot_count, cell_count;
    lw_dtype structs[STRUCT_COUNT];
    lw_function *key_of, *advance, *bulk_of;
    lw_operator *add_bulks;
    lw_kernel *repel;

    lw_array *world;
    lw_array *particles, *count; // The first `count` slots are in use.
    lw_array *density;           // Of each cell, summed over time.
} simulation;

// What a step finds. The particles of cell c are those from starts[c] up to starts[c + 1].
typedef struct cells {
    lw_array *keys, *order, *starts, *bulks;
} cells;

static void describe_structs(lw_dtype *structs) {
    structs[PARTICLE] = lw_dtype_struct("particle", 3,
                                        (lw_field[]){{"position", LW_FLOAT32, 3},
                                                     {"velocity", LW_FLOAT32, 3},
                                                     {"id", LW_UINT32, 0}});
    structs[WORLD] = lw_dtype_struct(
        "world", 2, (lw_field[]){{"side", LW_INT32, 0}, {"stiffness", LW_FLOAT32, 0}});
    structs[BULK] = lw_dtype_struct(
        "bulk", 2, (lw_field[]){{"mass", LW_FLOAT32, 0}, {"momentum", LW_FLOAT32, 3}});
    structs[VECTOR] = lw_dtype_struct("vector", 1, (lw_field[]){{"along", LW_FLOAT32, 3}});
}

// The device's compiler checks its own layout against the dtype.
static bool host_layout_agrees(lw_dtype dtype) {
    int64_t id_offset = 0;
    return lw_dtype_field(dtype, 2, NULL, &id_offset) == LW_OK &&
           id_offset == offsetof(particle, id) && lw_dtype_size(dtype) == sizeof(particle);
}

static void create_functions(simulation *s) {
    s->key_of = lw_function_create("key_of", functions, STRUCT_COUNT, s->structs);
    s->advance = lw_function_create("advance", functions, STRUCT_COUNT, s->structs);
    s->bulk_of = lw_function_create("bulk_of", functions, STRUCT_COUNT, s->structs);

    lw_function *add = lw_function_create("add_bulks", functions, STRUCT_COUNT, s->structs);
    s->add_bulks = lw_operator_create(add, &(bulk){0}, LW_COMMUTATIVE);

    lw_program *program = lw_program_create(
        s->device, "forces", force_kernel,
        LW_OPTIONS(lw_program_options, .struct_count = STRUCT_COUNT, .structs = s->structs));
    s->repel = lw_program_kernel(program, "repel", NULL);
}

static void place_at_random(particle *particles, int64_t count) {
    uint64_t state = 1;
    for (int64_t i = 0; i < count; i++) {
        float u[6];
        for (int j = 0; j < 6; j++) {
            state = state * 6364136223846793005u + 1;
            u[j] = (float)(state >> 40) * 0x1p-24f;
        }
        particles[i] = (particle){{u[0], u[1], u[2]}, {u[3] - 0.5f, u[4] - 0.5f, u[5] - 0.5f}, i};
    }
}

// The host writes into pinned memory, from which the copy runs at full speed.
static lw_array *upload_particles(lw_device *device, lw_dtype dtype, int64_t count) {
    uint64_t size = count * sizeof(particle);
    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(device, size);
    void *address;
    if (lw_buffer_map(pinned, &address) != LW_OK) return NULL;
    place_at_random(address, count);
    if (lw_buffer_unmap(pinned) != LW_OK) return NULL;

    return lw_array_copy_from(device, dtype, 1, &count, pinned, 0);
}

static void create_state(simulation *s, int64_t count, int64_t side) {
    s->slot_count = count;
    s->cell_count = side * side * side;
    s->world = lw_scalar(s->structs[WORLD], &(world){(int32_t)side, 0.5f});
    s->particles = upload_particles(s->device, s->structs[PARTICLE], count);
    s->count = lw_from_host(s->device, LW_INT64, 0, NULL, &count);
    s->density = lw_zeros(s->device, LW_FLOAT32, 1, &s->cell_count);
}

static cells sort_into_cells(simulation *s, lw_array *is_alive) {
    int32_t key_bits = 1;
    while (s->cell_count >> key_bits) key_bits++;

    lw_array *keys = lw_map(s->key_of, LW_ARRAYS(s->particles, is_alive, s->world));
    lw_array *order = lw_argsort(keys, 0, LW_OPTIONS(lw_sort_options, .bit_count = key_bits));
    lw_replace(&s->particles, lw_take(s->particles, 0, order));

    lw_array *starts =
        lw_cumulative_sum(lw_bincount(keys, s->cell_count, NULL), 0,
                          LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_INCLUDE_INITIAL));
    return (cells){keys, order, starts, NULL};
}

static lw_array *neighbour_forces(simulation *s, lw_array *starts) {
    // A cell has few particles, and a CPU would spend time on each thread that is without one.
    int64_t is_gpu = 0;
    if (lw_device_property(s->device, "gpu", &is_gpu) != LW_OK) return NULL;
    const lw_grid *grid =
        LW_OPTIONS(lw_grid, .groups = {s->cell_count}, .group_size = {is_gpu ? 32 : 1});

    lw_array *forces = lw_zeros_like(s->particles, s->structs[VECTOR]);
    return lw_kernel_apply(s->repel, grid, LW_ARRAYS(forces, s->particles, starts, s->world))
               ? NULL
               : forces;
}

// The fastest particle moves a tenth of a cell along an axis.
static lw_array *time_step(simulation *s) {
    return LW_EVAL(s->device,
                   "fastest = max(abs(particles['velocity']));"
                   "0.1 / float32(world['side']) / maximum(fastest, 0.01)",
                   s->world, s->particles);
}

static lw_status measure_cells(simulation *s, cells *found, lw_array *is_alive, lw_array *dt) {
    found->bulks =
        lw_reduce_by_offsets(s->add_bulks, lw_map(s->bulk_of, 1, &s->particles), 0, found->starts);
    if (lw_evaluate(1, &found->bulks) != LW_OK) return lw_error_status();

    uint32_t flags = LW_SCATTER_MASK | LW_SCATTER_COMBINE | LW_SCATTER_UNORDERED;
    lw_operator *add = lw_operator_find("sum", LW_FLOAT32);
    return lw_scatter(s->density, 0, found->keys, dt,
                      LW_OPTIONS(lw_scatter_options, .flags = flags, .mask = is_alive, .op = add));
}

// Given a capacity, the filter leaves its count on the device.
static void drop_escaped(simulation *s, lw_array *is_alive) {
    LW_SCOPE;
    lw_array *count = NULL;
    lw_array *stays =
        LW_EVAL(s->device, "x = particles['position']; is_alive & min((x >= 0) & (x < 1), axis=1)",
                s->particles, is_alive);
    lw_replace(&s->particles, lw_filter(s->particles, 0, stays, s->slot_count, &count));
    lw_replace(&s->count, count);
}

static lw_status step(simulation *s, cells *found) {
    lw_array *is_alive = lw_less(lw_iota(s->device, LW_INT64, s->slot_count), s->count);
    *found = sort_into_cells(s, is_alive);

    lw_array *forces = neighbour_forces(s, found->starts), *dt = time_step(s);
    if (measure_cells(s, found, is_alive, dt) != LW_OK) return lw_error_status();

    lw_replace(&s->particles, lw_map(s->advance, LW_ARRAYS(s->particles, forces, dt)));
    drop_escaped(s, is_alive);
    return lw_evaluate(LW_ARRAYS(s->particles, s->count));
}

static void print_counters(lw_device *device, const char *when) {
    int64_t launches = 0, programs = 0, allocations = 0;
    lw_device_counter(device, "launches", &launches);
    lw_device_counter(device, "memory_cache_misses", &programs);
    lw_device_counter(device, "driver_allocations", &allocations);
    printf("%s: %" PRId64 " launches, %" PRId64 " programs, %" PRId64 " driver allocations\n", when,
           launches, programs, allocations);
}

static lw_status report(simulation *s, const cells *last, const char *output) {
    print_counters(s->device, "last step");

    int64_t count;
    if (LW_READ(s->count, &count, 1) || save_in(output, "particles", s->particles) ||
        save_in(output, "keys", last->keys) || save_in(output, "order", last->order) ||
        save_in(output, "starts", last->starts) || save_in(output, "bulks", last->bulks))
        return lw_error_status();
    printf("particles left: %" PRId64 "\n", count);
    return save_in(output, "density", s->density);
}

static lw_status run(int64_t count, int64_t side, int64_t steps, const char *output) {
    LW_SCOPE;
    simulation s = {.device = lw_device_open(NULL)};
    describe_structs(s.structs);
    if (!host_layout_agrees(s.structs[PARTICLE]))
        return lw_error_set(LW_ERROR_DTYPE, "the fields do not describe struct particle");

    create_functions(&s);
    create_state(&s, count, side);
    if (lw_evaluate(LW_ARRAYS(s.particles, s.density)) != LW_OK) return lw_error_status();

    for (int64_t i = 1;; i++) {
        LW_SCOPE; // The memory of one step serves the next.
        cells found;
        if (step(&s, &found) != LW_OK) return lw_error_status();
        if (i == 1) print_counters(s.device, "first step");
        if (i == steps) return report(&s, &found, output);
    }
}

int main(int argument_count, char **arguments) {
    int64_t count = 10000000, side = 100, steps = 1000;
    const char *output = NULL;
    const option options[] = {
        {"particles", .number = &count, .least = 1},
        {"side", .number = &side, .least = 1},
        {"steps", .number = &steps, .least = 1},
        {"output", .text = &output},
        {0},
    };
    if (!read_options(argument_count, arguments, options)) return 2;
    return exit_status(run(count, side, steps, output));
}
