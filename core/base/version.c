#include <lanewise/base.h>

const char *lw_version(void) {
    return LANEWISE_VERSION;
}
