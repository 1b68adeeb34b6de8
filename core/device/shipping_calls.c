// The calls that choose a folder of saved kernels.
#include "core/base/error.h"
#include "core/device/shared_device.h"
#include "core/module/saved_kernels.h"

static lw_status choose(const char *folder, bool is_saving, const char *processors) {
    if (!folder) return FAIL(LW_ERROR_ARGUMENT, "the folder is NULL");
    if (is_any_device_open())
        return FAIL(LW_ERROR_ARGUMENT, "a device is open, and has its kernels already: make this "
                                       "call before the first device is opened");

    shipping chosen;
    TRY(shipping_init(folder, is_saving, processors, &chosen));
    if (*folder && !shipping_is_overridden()) TRY(saved_kernels_check(&chosen));

    shipping_choose(&chosen);
    return LW_OK;
}

lw_status lw_save_kernels(const char *folder, const char *processors) {
    ENTER();
    return choose(folder, true, processors);
}

lw_status lw_use_saved_kernels(const char *folder) {
    ENTER();
    return choose(folder, false, NULL);
}
