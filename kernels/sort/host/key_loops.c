// Takes KEY_LOOPS: the name of the list for the vector level that this is compiled for.
#include "kernels/sort/host/key_loops.h"

#include "kernels/ir/sizes.h"
#include "kernels/sort/host/packing.h"

enum { CHUNK = 512 }; // The keys whose orders are worked out at once.

#define NAME(function) function##_8
#define KEY uint8_t
#define WORD uint32_t
#define SIGNED int32_t
#include "kernels/sort/host/key_width.h" // NOLINT(readability-duplicate-include)

#define NAME(function) function##_16
#define KEY uint16_t
#define WORD uint32_t
#define SIGNED int32_t
#include "kernels/sort/host/key_width.h" // NOLINT(readability-duplicate-include)

#define NAME(function) function##_32
#define KEY uint32_t
#define WORD uint32_t
#define SIGNED int32_t
#include "kernels/sort/host/key_width.h" // NOLINT(readability-duplicate-include)

#define NAME(function) function##_64
#define KEY uint64_t
#define WORD uint64_t
#define SIGNED int64_t
#include "kernels/sort/host/key_width.h" // NOLINT(readability-duplicate-include)

const key_loops *const KEY_LOOPS[] = {&loops_8, &loops_16, &loops_32, &loops_64};
