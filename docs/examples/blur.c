// Blurs an image with a raw kernel. Each group brings a tile and its border into local memory, and
// the weights are in constant memory.
#include <lanewise/lanewise.h>
#include <stdio.h>

enum { TILE = 16, HEIGHT = 5, WIDTH = 20 };

static const char source[] =
    "lw_constant float weights[3][3];\n"
    "\n"
    "lw_kernel void blur(float *out, const float *in, int32_t height, int32_t width) {\n"
    "    lw_local float tile[TILE + 2][TILE + 2];\n"
    "    int64_t top = lw_group_id(1) * TILE, left = lw_group_id(0) * TILE;\n"
    "\n"
    "    for (int y = lw_item_id(1); y < TILE + 2; y += lw_group_size(1))\n"
    "        for (int x = lw_item_id(0); x < TILE + 2; x += lw_group_size(0)) {\n"
    "            int64_t row = top + y - 1, column = left + x - 1;\n"
    "            bool inside = row >= 0 && row < height && column >= 0 && column < width;\n"
    "            tile[y][x] = inside ? in[row * width + column] : 0;\n"
    "        }\n"
    "    lw_barrier();\n"
    "\n"
    "    for (int y = lw_item_id(1); y < TILE && top + y < height; y += lw_group_size(1))\n"
    "        for (int x = lw_item_id(0); x < TILE && left + x < width; x += lw_group_size(0)) {\n"
    "            float sum = 0;\n"
    "            for (int i = 0; i < 3; i++)\n"
    "                for (int j = 0; j < 3; j++) sum += weights[i][j] * tile[y + i][x + j];\n"
    "            out[(top + y) * width + left + x] = sum;\n"
    "        }\n"
    "}\n";

static int fail(void) {
    fprintf(stderr, "%s\n", lw_error_message());
    return 1;
}

int main(void) {
    static const float weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
    float image[HEIGHT][WIDTH] = {[0][0] = 1, [2][TILE] = 2};

    LW_SCOPE;
    lw_device *device = lw_device_open(NULL);
    lw_template_argument tile = {"TILE", LW_INT32, &(int32_t){TILE}};
    lw_program *program =
        lw_program_create(device, "blur", source,
                          LW_OPTIONS(lw_program_options, .template_count = 1, .templates = &tile));
    lw_kernel *blur = lw_program_kernel(program, "blur", NULL);

    // The loops work for a group of any size, so a device with small groups takes one thread.
    int64_t largest = 0;
    if (lw_kernel_property(blur, "max_group_size", &largest) != LW_OK) return fail();
    int64_t side = largest / TILE >= TILE ? TILE : 1;
    int64_t across = (WIDTH + TILE - 1) / TILE, down = (HEIGHT + TILE - 1) / TILE;
    lw_grid grid = {sizeof grid, 2, {across, down}, {side, side}, 0};

    lw_stream *stream = lw_device_stream(device);
    lw_buffer *constant = lw_program_global(program, "weights");
    lw_buffer *in = lw_buffer_create(device, sizeof image);
    lw_buffer *out = lw_buffer_create(device, sizeof image);
    const lw_argument arguments[] = {LW_BUFFER(out, 0), LW_BUFFER(in, 0),
                                     LW_VALUE(LW_INT32, &(int32_t){HEIGHT}),
                                     LW_VALUE(LW_INT32, &(int32_t){WIDTH})};

    if (lw_buffer_write(constant, 0, weights, sizeof weights, stream) ||
        lw_buffer_write(in, 0, image, sizeof image, stream) ||
        lw_kernel_launch(blur, stream, &grid, 4, arguments) ||
        lw_buffer_read(out, 0, image, sizeof image, stream))
        return fail();

    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) printf("%g", image[row][column]);
        printf("\n");
    }
    return 0;
}
