// The plugin ABI: what a backend gives the core.
//
// A backend only translates. The core owns counts, bounds checks, the pool, the kernel caches,
// launch sizes and the order between streams. No slot is ever given a size or a grid of zero. Any
// slot may be called from any thread, also at the same time as others on the same stream.
//
// A plugin is a file lanewise-NAME.so that exports lw_plugin_init, links nothing of the core and
// is never unloaded. A struct below that starts with its size only ever grows at the end, and any
// other never changes. A core of any later release loads a plugin that was built with this header.
#ifndef LANEWISE_DRIVER_H
#define LANEWISE_DRIVER_H

#include <lanewise/dtype.h>

enum { LW_DRIVER_ABI = 1 };

// Gives nonzero to end the slot that asks.
typedef int32_t lw_driver_check(void);

// The backend's own objects, which the core only hands back.
typedef struct lw_driver_device lw_driver_device;
typedef struct lw_driver_memory lw_driver_memory;
typedef struct lw_driver_stream lw_driver_stream;
typedef struct lw_driver_event lw_driver_event;
typedef struct lw_driver_module lw_driver_module;
typedef struct lw_driver_kernel lw_driver_kernel;
typedef struct lw_driver_graph lw_driver_graph;
typedef struct lw_driver_plan lw_driver_plan;

// A slot that fails writes why: the vendor's call and its name for the code, where there are such.
typedef struct lw_driver_error {
    char message[512];
} lw_driver_error;

// What a device can do. The core zeroes this and sets `size`; zero is always the safe answer.
typedef struct lw_capabilities {
    uint64_t size;
    char model[128];    // For people: "NVIDIA H100 80GB HBM3".
    char identity[512]; // All that decides whether a binary fits: device, driver and compiler.
    char family[32];    // Picks a row of the tuning table: "sm_90".

    uint64_t gpu;                 // Groups of many threads run at once, with barriers.
    uint64_t float64;             // double works.
    uint64_t shuffle_lanes;       // The threads that lw_shuffle connects.
    uint64_t groups_keep_running; // A started group may wait for one that started earlier.
    uint64_t addresses;           // A lw_driver_memory pointer is the address that kernels see.

    uint64_t compute_units;
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    uint64_t max_group_size;
    uint64_t max_groups[3];
    uint64_t local_memory_bytes; // What a kernel may declare.
    uint64_t max_argument_bytes; // Of one launch, counting 8 for each buffer. Arrays need 1024.

    uint64_t max_group_extents[3]; // A group's limits by axis, where they are tighter.
    uint64_t serial_group_size;    // So many threads may run in turn, without barriers.
    uint64_t constant_bytes;       // The constant memory that a program may declare.
    uint64_t atomics64;            // The prelude has atomics on 64-bit integers.
    uint64_t offset_alignment;     // Without `addresses`: see lw_driver_argument.
    uint64_t max_product_extent;   // The largest extent, pitch or count of a lw_driver_product.
    uint64_t dlpack_type;          // DLPack's number for this kind of device: see base.h.

    // DLPack's number for the CPU implies the first of these, and that for CUDA the other two.
    uint64_t host_memory;      // The host can use all of its memory, at the native addresses.
    uint64_t cuda_memory;      // Its native addresses are CUDA's, which other libraries may take.
    uint64_t numbered_streams; // A stream's native handle is the number that DLPack passes for it.

    uint64_t memory_barriers; // The prelude has lw_memory_barrier.

    // The prelude has LW_RESUMED_KERNEL, with which threads that run in turn have barriers. This is
    // its room for a group's variables and declared local memory.
    uint64_t serial_group_bytes;
} lw_capabilities;

// Bytes that a backend made with malloc and the core frees.
typedef struct lw_driver_bytes {
    void *data;
    uint64_t size;
} lw_driver_bytes;

// A portable program starts with the prelude, and is built with exact arithmetic: no contraction,
// no fast math, no flush to zero. A native one gets the vendor's defaults.
typedef struct lw_driver_source {
    uint64_t size;
    const char *text;
    uint32_t native;
    uint32_t option_count;
    const char *const *options; // The user's, for the vendor's compiler. They follow the backend's.

    // NULL, or says whether nobody waits any more: the slot may then fail with
    // LW_ERROR_INTERRUPTED.
    lw_driver_check *is_interrupted;

    // NULL, or a copy of `environ` to be read in its place, as the application runs on meanwhile.
    // Only a backend with function_wrap gets one.
    const char *const *environment;

    // NULL, or the binary is to be saved, and must run wherever this is among the runnable targets.
    const char *target;
} lw_driver_source;

// What saved kernels are built for. A target is a name of up to 95 letters, digits, - and _, and a
// list has blanks between its names. The core zeroes this and sets `size`.
typedef struct lw_driver_targets {
    uint64_t size;
    char runnable[512]; // Those whose code is safe to load and run on the device, the best first.
    char saved[512];    // Those that a kernel is to be saved for.
    lw_driver_error missing_compiler; // Empty, or why `compile` is LW_ERROR_UNAVAILABLE.
} lw_driver_targets;

// What one kernel can take. The core zeroes this and sets `size`.
typedef struct lw_driver_limits {
    uint64_t size;
    uint64_t max_group_size;       // Zero means the device's.
    uint64_t preferred_group_size; // Zero leaves the choice to the core.
    uint64_t static_local_bytes;
    uint64_t max_dynamic_local_bytes;
} lw_driver_limits;

// One argument of a kernel, which is the first of these that applies:
// - `size` bytes at `value`;
// - the `size` bytes of `memory` from `offset` on. On a device without `addresses`, `offset` is
//   zero or a multiple of `offset_alignment`;
// - `size` bytes of local memory, aligned to 16. Where a group has one dynamic block, the kernel
//   gets a uint32_t offset into that.
typedef struct lw_driver_argument {
    const void *value;
    uint64_t size;
    lw_driver_memory *memory;
    uint64_t offset;
} lw_driver_argument;

// Later facts about arguments will come as further arrays.
typedef struct lw_driver_launch {
    uint32_t size;
    uint32_t groups[3];
    uint32_t group_size[3];
    uint32_t argument_count;
    const lw_driver_argument *arguments; // Read before the slot returns.
    uint64_t local_bytes; // The start of the dynamic block, before the arguments' parts.

    // For a backend that runs the kernel before it returns. Unless this is NULL, it may ask now and
    // then, on the caller's thread and with no lock held. Once told to stop, it fails with
    // LW_ERROR_INTERRUPTED if no group has started or the launch is disposable. Otherwise it
    // returns and lets the kernel run on, as queued work.
    lw_driver_check *is_interrupted;
    uint32_t is_disposable; // It only computes, and nothing it writes is used after a failure.
    uint32_t has_loops;     // Of the user's, so that a single group may take long.
} lw_driver_launch;

// One side of a box: at `offset` of `memory` or, where that is NULL, at `address` on the host. The
// pitches are the bytes from one row to the next, and from one slice to the next.
typedef struct lw_driver_place {
    lw_driver_memory *memory;
    uint64_t offset;
    void *address;
    uint64_t row_pitch;
    uint64_t slice_pitch;
} lw_driver_place;

// One side of a product: matrices that lie row by row or, if `transposed`, column by column. The
// first starts `offset` bytes into `memory`, which is a multiple of the element's size.
typedef struct lw_driver_matrices {
    lw_driver_memory *memory;
    uint64_t offset;
    uint64_t transposed;
    uint64_t pitch;  // Elements from one row, or column, to the next. No less than its length.
    uint64_t stride; // Elements from one matrix to the next. An operand's may be zero.
} lw_driver_matrices;

// `count` products of a `rows` x `depth` and a `depth` x `columns` matrix. The results are not
// transposed, overlap nothing, and hold any bits before. 16-bit floats are summed in float32.
typedef struct lw_driver_product {
    uint64_t size;
    lw_dtype dtype;      // A float or complex type.
    uint32_t allow_tf32; // As in linalg.h.
    uint64_t count;
    uint64_t rows;
    uint64_t columns;
    uint64_t depth;
    lw_driver_matrices left;
    lw_driver_matrices right;
    lw_driver_matrices result;
    lw_driver_check *is_interrupted; // As for a launch that is not disposable.
} lw_driver_product;

// The routines of vendors' libraries. Each is given here with its extents, and then its operands
// in order. An operand holds `count` items without gaps.
typedef int32_t lw_routine_kind;
enum {
    // Fourier transforms, which are not scaled. The extents are those of the signal, in C order.
    // The spectrum of a real signal has n / 2 + 1 elements along the last axis.
    LW_ROUTINE_FFT = 1,           // The complex input; the output. LW_ROUTINE_INVERSE.
    LW_ROUTINE_FFT_FROM_REAL = 2, // The signal; its spectrum.
    LW_ROUTINE_FFT_TO_REAL = 3,   // The spectrum, which may be overwritten; its signal.

    // Linear algebra, as in the LAPACK routine that is named. Matrices lie column by column, and k
    // is the lesser of m and n. Pivots count from 1. They and `info`, of which each matrix has one,
    // are int32_t. The matrices of the last three routines are finite.

    // getrf (m, n): the matrix, which becomes its factors; k pivots; info.
    LW_ROUTINE_LU = 16,
    // getrs (n, columns): the factors; n pivots; the right sides, which become the solutions.
    LW_ROUTINE_LU_SOLVE = 17,
    // potrf (n): the matrix, whose lower triangle becomes its factor; info.
    LW_ROUTINE_CHOLESKY = 18,
    // trsm (n, columns): the triangle; the right sides, which become the solutions.
    // LW_ROUTINE_UPPER, LW_ROUTINE_UNIT_DIAGONAL.
    LW_ROUTINE_TRIANGULAR_SOLVE = 19,
    // geqrf (m, n): the matrix, which becomes R and the reflectors; their k scales.
    LW_ROUTINE_QR = 20,
    // orgqr (m, n, reflectors), none more than the one before: the reflectors, which become n
    // columns of Q; their scales.
    LW_ROUTINE_QR_EXPAND = 21,
    // syevd (n): the matrix, of which the lower triangle is read, and which becomes the vectors;
    // n real values, rising; info. LW_ROUTINE_VECTORS.
    LW_ROUTINE_EIGH = 22,
    // geev (n): the matrix, which is overwritten; n complex values; the right vectors, which for a
    // real matrix are real and imaginary parts in neighbouring columns; info. LW_ROUTINE_VECTORS.
    LW_ROUTINE_EIG = 23,
    // gesdd (m, n): the matrix, which is overwritten; k real values, falling; U, m x k; V itself,
    // n x k; info. LW_ROUTINE_VECTORS, and with that LW_ROUTINE_FULL for square U and V.
    LW_ROUTINE_SVD = 24,
};

enum {
    LW_ROUTINE_INVERSE = 1,
    LW_ROUTINE_UPPER = 2,
    LW_ROUTINE_UNIT_DIAGONAL = 4,
    LW_ROUTINE_VECTORS = 8, // Without this, an operand that would hold only vectors is absent.
    LW_ROUTINE_FULL = 16,
    LW_ROUTINE_MAY_STOP = 32, // An LU may end at a zero pivot, and leave only its info right.

    // An inverse Fourier transform also divides by the number of elements in its signal, and
    // ignores what no real signal's spectrum can have. A driver may refuse it, and the core then
    // does both.
    LW_ROUTINE_NORMALISED = 64,
};

// What a plan is made for. It has no padding, so its bytes serve as a key.
typedef struct lw_driver_routine {
    uint64_t size;
    lw_routine_kind kind;
    lw_dtype dtype; // Of the signal or the matrix: float32, float64, complex64 or complex128.
    uint32_t options;
    uint32_t rank;       // The number of extents, from 1 to 3.
    uint64_t extents[3]; // Zero beyond the rank.
    uint64_t count;
} lw_driver_routine;

// `size` bytes of `memory` from `offset` on, which is a multiple of 16. All zero if it is absent.
typedef struct lw_driver_operand {
    lw_driver_memory *memory;
    uint64_t offset;
    uint64_t size;
} lw_driver_operand;

enum { LW_ROUTINE_OPERANDS = 8 };

// What a plan runs on. What it writes overlaps nothing, and holds any bits before unless it is
// read.
typedef struct lw_driver_operands {
    uint64_t size;
    lw_driver_operand at[LW_ROUTINE_OPERANDS];
    lw_driver_operand workspace;     // Its offset is a multiple of 128.
    lw_driver_check *is_interrupted; // As for a launch that is not disposable.
} lw_driver_operands;

// Runs the groups from `first` up to `end` of a launch, on the host. `arguments` points at each
// argument's value, which for memory is its address. Several threads may be in it at once, each
// with 1.5 MiB of stack and the default floating-point mode.
typedef void lw_driver_function(const void *data, void *const *arguments, uint64_t first,
                                uint64_t end);

typedef struct lw_driver {
    uint32_t size;
    uint32_t abi;        // LW_DRIVER_ABI.
    const char *name;    // Lower case.
    const char *prelude; // The dialect that starts each portable program: docs/backends.md.

    // GPUs are numbered first. With `gpus_only`, no other kind of driver is even started.
    // A backend that lacks a library fails with LW_ERROR_UNAVAILABLE.
    lw_status (*device_count)(int32_t gpus_only, int32_t *count, lw_driver_error *error);
    lw_status (*device_open)(int32_t index, lw_driver_device **device,
                             lw_capabilities *capabilities, lw_driver_error *error);
    // Called last, when the device is idle and all of its objects have been destroyed.
    void (*device_close)(lw_driver_device *device);

    // Memory is aligned to 128 bytes. A lack of it is LW_ERROR_MEMORY, now and not at first use.
    lw_status (*memory_allocate)(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 lw_driver_error *error);
    // No work uses `memory` any more.
    void (*memory_free)(lw_driver_device *device, lw_driver_memory *memory);

    // These two have finished with the host's memory when they return.
    lw_status (*memory_write)(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                              const void *source, uint64_t size, lw_driver_error *error);
    lw_status (*memory_read)(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             void *destination, uint64_t size, lw_driver_error *error);
    // The ranges do not overlap.
    lw_status (*memory_copy)(lw_driver_stream *stream, lw_driver_memory *destination,
                             uint64_t destination_offset, lw_driver_memory *source,
                             uint64_t source_offset, uint64_t size, lw_driver_error *error);
    // `pattern_size` is 1, 2, 4 or 8, and divides `offset` and `size`.
    lw_status (*memory_fill)(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             const void *pattern, uint64_t pattern_size, uint64_t size,
                             lw_driver_error *error);

    // Work on a stream runs in order. It may also have run by the time its slot returns.
    lw_status (*stream_create)(lw_driver_device *device, lw_driver_stream **stream,
                               lw_driver_error *error);
    // Work that is still queued runs to its end.
    void (*stream_destroy)(lw_driver_stream *stream);
    // A wait that fails, here or for an event, leaves none of that work running: the core goes on
    // to free its memory.
    lw_status (*stream_synchronize)(lw_driver_stream *stream, lw_driver_error *error);
    lw_status (*stream_wait)(lw_driver_stream *stream, lw_driver_event *event,
                             lw_driver_error *error);

    // An event outlives its stream, and may be destroyed while streams still wait for it.
    lw_status (*event_record)(lw_driver_stream *stream, lw_driver_event **event,
                              lw_driver_error *error);
    void (*event_destroy)(lw_driver_event *event);
    lw_status (*event_synchronize)(lw_driver_event *event, lw_driver_error *error);
    // Both events have been waited for. A device without a clock is LW_ERROR_UNSUPPORTED.
    lw_status (*event_elapsed)(lw_driver_event *start, lw_driver_event *end, double *seconds,
                               lw_driver_error *error);

    // Faulty source is LW_ERROR_COMPILE. The compiler's messages, if any, go to `log` as text.
    lw_status (*compile)(lw_driver_device *device, const lw_driver_source *source,
                         lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error);
    // `binary` is what `compile` gave, maybe in another process, for the same identity or for a
    // runnable target, or the user's own. Each load makes a new module, with globals of its own.
    lw_status (*module_load)(lw_driver_device *device, const void *binary, uint64_t size,
                             lw_driver_module **module, lw_driver_error *error);
    // No work uses the module any more. Its kernels go with it.
    void (*module_unload)(lw_driver_module *module);
    // A name that the module lacks is LW_ERROR_ARGUMENT.
    lw_status (*kernel_find)(lw_driver_module *module, const char *name, lw_driver_kernel **kernel,
                             lw_driver_limits *limits, lw_driver_error *error);
    lw_status (*launch)(lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *launch, lw_driver_error *error);

    // The slots from here on are optional.

    // A variable at file scope, which lasts as long as its module and is never freed. Without this
    // slot, portable programs get their constant memory as parameters.
    lw_status (*module_global)(lw_driver_module *module, const char *name,
                               lw_driver_memory **memory, uint64_t *size, lw_driver_error *error);
    // The vendor's own handle, which stays the module's.
    void *(*kernel_native)(lw_driver_kernel *kernel);
    // Makes a module of one kernel around the vendor's handle, which stays the application's.
    lw_status (*kernel_wrap)(lw_driver_device *device, void *native, lw_driver_module **module,
                             lw_driver_kernel **kernel, lw_driver_limits *limits,
                             lw_driver_error *error);

    // Copies `extent[2]` slices of `extent[1]` rows of `extent[0]` bytes, and need not wait: the
    // host's memory, which at most one side is, stays valid until the stream is past the copy. No
    // rows overlap. The core splits a box that is LW_ERROR_UNSUPPORTED, or that has no slot.
    lw_status (*memory_copy_box)(lw_driver_stream *stream, const lw_driver_place *destination,
                                 const lw_driver_place *source, const uint64_t *extent,
                                 lw_driver_error *error);
    // Host memory that copies reach at full speed. `memory` serves only to free it, and is not
    // NULL.
    lw_status (*pinned_allocate)(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 void **address, lw_driver_error *error);
    void (*pinned_free)(lw_driver_device *device, lw_driver_memory *memory, void *address);

    // Where these two are missing or LW_ERROR_UNSUPPORTED, the core keeps a copy on the device.
    // Memory that the host uses at the address `memory`, whenever no work does. For memory_free.
    lw_status (*shared_allocate)(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 lw_driver_error *error);
    // Memory that stands on the host's. If it is `address` itself, nothing more is done. Any other
    // is for memory_free, and is written from and read to `address` when it changes sides.
    lw_status (*memory_share)(lw_driver_device *device, void *address, uint64_t size,
                              lw_driver_memory **memory, lw_driver_error *error);
    // A hint for memory that the host uses at the same address.
    lw_status (*memory_prefetch)(lw_driver_stream *stream, lw_driver_memory *memory,
                                 uint64_t offset, uint64_t size, int32_t to_host,
                                 lw_driver_error *error);
    // What is free now, with all users of the device counted.
    lw_status (*memory_available)(lw_driver_device *device, uint64_t *bytes,
                                  lw_driver_error *error);

    // Once this has set `reached`, the event counts as waited for.
    lw_status (*event_query)(lw_driver_event *event, int32_t *reached, lw_driver_error *error);

    // The handles of native.h. A backend with memory_check takes the vendor's own handle as a
    // lw_driver_memory pointer. The slot fails where it can tell that the device cannot use a
    // range.
    lw_status (*memory_check)(lw_driver_device *device, lw_driver_memory *memory, uint64_t offset,
                              uint64_t size, lw_driver_error *error);
    void (*device_native)(lw_driver_device *device, void **context, void **id);
    void *(*stream_native)(lw_driver_stream *stream);
    void *(*event_native)(lw_driver_event *event);
    // As device_open and stream_create, around handles that stay the application's.
    lw_status (*device_adopt)(void *context, void *id, int32_t *index, lw_driver_device **device,
                              lw_capabilities *capabilities, lw_driver_error *error);
    lw_status (*stream_adopt)(lw_driver_device *device, void *native, lw_driver_stream **stream,
                              lw_driver_error *error);

    // Matrix products, with the same bits on every run. The first slot is called before each, and
    // may load a library. If either is LW_ERROR_UNSUPPORTED, as for a library that is missing,
    // generated kernels serve.
    lw_status (*product_prepare)(lw_driver_device *device, lw_dtype dtype, lw_driver_error *error);
    lw_status (*product)(lw_driver_stream *stream, const lw_driver_product *product,
                         lw_driver_error *error);

    // Waits for all work in the device's context, that of other libraries too.
    lw_status (*device_synchronize)(lw_driver_device *device, lw_driver_error *error);
    // Without waiting: later work on the stream starts after all that the context has been given
    // by now; later work in the context starts after all that the stream has. Where either is
    // missing or LW_ERROR_UNSUPPORTED, the core waits instead.
    lw_status (*stream_follow_context)(lw_driver_stream *stream, lw_driver_error *error);
    lw_status (*stream_lead_context)(lw_driver_stream *stream, lw_driver_error *error);

    // The index of the device that holds the vendor's `memory`, or in whose context it was
    // allocated. No device need be open. Memory that the backend does not know is
    // LW_ERROR_ARGUMENT.
    lw_status (*memory_locate)(lw_driver_memory *memory, int32_t *index, lw_driver_error *error);

    // Whether all of the stream's work has ended, which then counts as waited for. It may wait a
    // few milliseconds. Without this slot, a wait that can be interrupted polls an event.
    lw_status (*stream_query)(lw_driver_stream *stream, int32_t *idle, lw_driver_error *error);

    // Not zero if the backend and all of its objects work in a forked child, whatever the parent's
    // other threads were doing. Otherwise the core calls no slot there.
    uint64_t survives_fork;

    // A graph is a chain of `count` launches that one call queues, for a device with `addresses`.
    // One thread uses it at a time. After any failure the core destroys it, and launches one by
    // one.
    lw_status (*graph_create)(lw_driver_device *device, uint64_t count, lw_driver_graph **graph,
                              lw_driver_error *error);
    // Sets a node for later launches of the graph, while earlier ones may still run. Before the
    // first launch, each node is set once, in order. Its kernel stays loaded while it is set.
    lw_status (*graph_set)(lw_driver_graph *graph, uint64_t index, lw_driver_kernel *kernel,
                           const lw_driver_launch *launch, lw_driver_error *error);
    // As `launch` for each node in order. It queues all of them or, if it fails, none.
    lw_status (*graph_launch)(lw_driver_stream *stream, lw_driver_graph *graph,
                              lw_driver_error *error);
    // Work that is still queued runs to its end.
    void (*graph_destroy)(lw_driver_graph *graph);

    // Makes a module of one kernel that calls `run`, for a device that is the host and has run a
    // launch when its slot returns. The core then interprets new kernels, and compiles only those
    // that take long.
    lw_status (*function_wrap)(lw_driver_device *device, lw_driver_function *run, const void *data,
                               lw_driver_module **module, lw_driver_kernel **kernel,
                               lw_driver_limits *limits, lw_driver_error *error);

    // Routines, with the same bits on every run. Planning may load a library. It is
    // LW_ERROR_UNSUPPORTED for a kind, an option or a size that the backend does not have, and for
    // a library that is missing, which the message then names. The core keeps plans for reuse.
    lw_status (*routine_plan)(lw_driver_device *device, const lw_driver_routine *routine,
                              lw_driver_plan **plan, uint64_t *workspace_bytes,
                              lw_driver_error *error);
    // One thread uses a plan at a time, and its runs that have not ended are all on one stream.
    lw_status (*routine_run)(lw_driver_stream *stream, lw_driver_plan *plan,
                             const lw_driver_operands *operands, lw_driver_error *error);
    // No work uses the plan any more.
    void (*plan_destroy)(lw_driver_plan *plan);

    // Called once the device is open. `processors` is the user's list of those to save kernels for,
    // or "". A backend that offers no such choice ignores it. Without this slot, saved kernels
    // serve only devices of the same identity.
    lw_status (*device_targets)(lw_driver_device *device, const char *processors,
                                lw_driver_targets *targets, lw_driver_error *error);
    // Takes the place of device_count while saved kernels are in use, and needs no compiler.
    lw_status (*device_count_for_saved)(int32_t gpus_only, int32_t *count, lw_driver_error *error);
} lw_driver;

// A plugin's one symbol. `driver` is zeroed but for `size`, the room that the core has. The plugin
// fills no more than that, and sets `size` to what it filled. It starts no vendor library here.
LW_API void lw_plugin_init(lw_driver *driver);

// Adds a backend from memory, in place of any plugin of its name that has not been loaded yet.
// The table is copied; its strings and functions must last as long as the process.
LW_API lw_status lw_backend_register(const lw_driver *driver);

#endif
