// Runs arrays on the backend of tiny.c, which is linked into this program.
#include <lanewise/driver.h>
#include <lanewise/lanewise.h>

#include <inttypes.h>
#include <stdio.h>

int main(void) {
    lw_driver driver = {.size = sizeof driver};
    lw_plugin_init(&driver);

    LW_AUTO(lw_device) *device =
        lw_backend_register(&driver) == LW_OK ? lw_device_open("tiny") : NULL;
    LW_AUTO(lw_array) *x = lw_from_host(device, LW_INT64, 1, (int64_t[]){3}, (int64_t[]){1, 2, 3});
    LW_AUTO(lw_array) *y = lw_eval(device, "sum(cumsum(x * x))", 1, (const char *[]){"x"}, &x);

    int64_t total = 0;
    if (lw_array_read(y, &total, sizeof total) != LW_OK) {
        (void)fprintf(stderr, "%s\n", lw_error_message());
        return 1;
    }
    printf("%s %" PRId64 "\n", lw_device_name(device), total);
}
