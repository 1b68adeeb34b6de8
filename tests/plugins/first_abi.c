// The layout of the first ABI, on a 64-bit machine. It is built into the plugin of tiny.c, so a
// driver.h that moves anything which that plugin uses does not compile. tests/released/api.txt
// holds the optional slots and their structs too.
#include <lanewise/driver.h>

#include <stddef.h>

#define PIN(type, field, offset)                                                                   \
    _Static_assert(offsetof(type, field) == (offset), #type "." #field " has moved")
#define FIXED(type, size) _Static_assert(sizeof(type) == (size), #type " has changed its size")
#define GROWING(type, size) _Static_assert(sizeof(type) >= (size), #type " has shrunk")

_Static_assert(LW_DRIVER_ABI == 1, "the ABI has changed");

GROWING(lw_driver, 352);
PIN(lw_driver, size, 0);
PIN(lw_driver, abi, 4);
PIN(lw_driver, name, 8);
PIN(lw_driver, prelude, 16);
PIN(lw_driver, device_count, 24);
PIN(lw_driver, device_open, 32);
PIN(lw_driver, device_close, 40);
PIN(lw_driver, memory_allocate, 48);
PIN(lw_driver, memory_free, 56);
PIN(lw_driver, memory_write, 64);
PIN(lw_driver, memory_read, 72);
PIN(lw_driver, memory_copy, 80);
PIN(lw_driver, memory_fill, 88);
PIN(lw_driver, stream_create, 96);
PIN(lw_driver, stream_destroy, 104);
PIN(lw_driver, stream_synchronize, 112);
PIN(lw_driver, stream_wait, 120);
PIN(lw_driver, event_record, 128);
PIN(lw_driver, event_destroy, 136);
PIN(lw_driver, event_synchronize, 144);
PIN(lw_driver, event_elapsed, 152);
PIN(lw_driver, compile, 160);
PIN(lw_driver, module_load, 168);
PIN(lw_driver, module_unload, 176);
PIN(lw_driver, kernel_find, 184);
PIN(lw_driver, launch, 192);

GROWING(lw_capabilities, 864);
PIN(lw_capabilities, size, 0);
PIN(lw_capabilities, model, 8);
PIN(lw_capabilities, identity, 136);
PIN(lw_capabilities, family, 648);
PIN(lw_capabilities, gpu, 680);
PIN(lw_capabilities, float64, 688);
PIN(lw_capabilities, shuffle_lanes, 696);
PIN(lw_capabilities, groups_keep_running, 704);
PIN(lw_capabilities, addresses, 712);
PIN(lw_capabilities, compute_units, 720);
PIN(lw_capabilities, memory_bytes, 728);
PIN(lw_capabilities, max_buffer_bytes, 736);
PIN(lw_capabilities, max_group_size, 744);
PIN(lw_capabilities, max_groups, 752);
PIN(lw_capabilities, local_memory_bytes, 776);
PIN(lw_capabilities, max_argument_bytes, 784);

GROWING(lw_driver_source, 32);
PIN(lw_driver_source, text, 8);
PIN(lw_driver_source, native, 16);
PIN(lw_driver_source, option_count, 20);
PIN(lw_driver_source, options, 24);

GROWING(lw_driver_limits, 40);
PIN(lw_driver_limits, max_group_size, 8);

GROWING(lw_driver_launch, 48);
PIN(lw_driver_launch, groups, 4);
PIN(lw_driver_launch, group_size, 16);
PIN(lw_driver_launch, argument_count, 28);
PIN(lw_driver_launch, arguments, 32);

FIXED(lw_driver_argument, 32);
PIN(lw_driver_argument, value, 0);
PIN(lw_driver_argument, size, 8);
PIN(lw_driver_argument, memory, 16);
PIN(lw_driver_argument, offset, 24);

FIXED(lw_driver_bytes, 16);
PIN(lw_driver_bytes, data, 0);
PIN(lw_driver_bytes, size, 8);

FIXED(lw_driver_error, 512);
