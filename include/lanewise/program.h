// Kernels that the user writes whole: portable ones, and those in a backend's own dialect.
// docs/kernels.md describes both. Only lw_kernel_apply has to do with arrays.
#ifndef LANEWISE_PROGRAM_H
#define LANEWISE_PROGRAM_H

#include <lanewise/array.h>
#include <lanewise/buffer.h>

typedef struct lw_program lw_program;
typedef struct lw_kernel lw_kernel;
typedef struct lw_launch lw_launch;

// The release of the last handle that needs a program waits for the device, and unloads it.
LW_API lw_program *lw_program_retain(lw_program *program);
LW_API void lw_program_release(lw_program *program);
LW_DEFINE_AUTO(lw_program)

LW_API lw_kernel *lw_kernel_retain(lw_kernel *kernel);
LW_API void lw_kernel_release(lw_kernel *kernel);
LW_DEFINE_AUTO(lw_kernel)

LW_API lw_launch *lw_launch_retain(lw_launch *launch);
LW_API void lw_launch_release(lw_launch *launch);
LW_DEFINE_AUTO(lw_launch)

// Programs

// Makes `name` stand for the number of `dtype` at `value` or, where that is NULL, for `dtype`.
typedef struct lw_template_argument {
    const char *name;
    lw_dtype dtype;
    const void *value;
} lw_template_argument;

typedef struct lw_program_options {
    uint32_t size;
    int32_t struct_count;
    // The struct dtypes that the source or a signature names. Portable source has them declared for
    // it. Native source declares them itself, and does not compile unless the layouts agree.
    const lw_dtype *structs;
    int32_t template_count;
    const lw_template_argument *templates;
    int32_t compiler_option_count;
    const char *const *compiler_options; // For the backend's compiler, one option each.
} lw_program_options;

// Compiles portable source, or finds it in a cache. Errors give `name` and the source's own line
// numbers. May wait if the source has constant memory.
LW_API lw_program *lw_program_create(lw_device *device, const char *name, const char *source,
                                     const lw_program_options *options);

// The same for CUDA C++, OpenCL C or the host's C, with the vendor's default arithmetic. Source
// that includes files is compiled each time.
LW_API lw_program *lw_program_create_native(lw_device *device, const char *name, const char *source,
                                            const lw_program_options *options);

// Loads PTX, a cubin, or what lw_program_binary gave for a native program on such a device. It is
// code, which the driver trusts. The options serve signatures only.
LW_API lw_program *lw_program_load(lw_device *device, const void *binary, uint64_t size,
                                   const lw_program_options *options);

// The device that the program was made for.
LW_API lw_device *lw_program_device(const lw_program *program);

// What the compiler said, possibly "", and the code that it gave. Both live as long as the handle.
LW_API const char *lw_program_log(const lw_program *program);
LW_API lw_status lw_program_binary(const lw_program *program, const void **binary, uint64_t *size);

// The memory of a portable program's `lw_constant`, which starts as zeros, or of a native one's
// variable at file scope. Each program has its own, and its launches are ordered with all other
// uses of the buffer. May wait.
LW_API lw_buffer *lw_program_global(lw_program *program, const char *name);

// Kernels

// The kernel `name`. A portable one has its signature in its source, and takes NULL. A native one
// needs its parameters, "__global const float *x, uint n", or its whole head, as in its source.
LW_API lw_kernel *lw_program_kernel(lw_program *program, const char *name, const char *signature);

// The kernel's CUfunction or cl_kernel, which is valid as long as the handle.
LW_API lw_status lw_kernel_native(const lw_kernel *kernel, void **native);

// A kernel around the application's own CUfunction or cl_kernel, of the device's context. The
// application keeps a CUfunction's module loaded. The options serve the signature only.
LW_API lw_kernel *lw_kernel_from_native(lw_device *device, void *native, const char *signature,
                                        const lw_program_options *options);

// A fixed fact about the kernel on its device, by name:
//   "max_group_size"            the most threads in a group
//   "preferred_group_size"      a good number of them
//   "static_local_bytes"        the local memory that it declares, where the driver tells
//   "max_dynamic_local_bytes"   what a launch may add to that
LW_API lw_status lw_kernel_property(const lw_kernel *kernel, const char *name, int64_t *value);

typedef int32_t lw_parameter_kind;
enum {
    LW_PARAMETER_VALUE = 1,   // T x
    LW_PARAMETER_READ = 2,    // const T *x
    LW_PARAMETER_WRITTEN = 3, // T *x, which may be read too
    LW_PARAMETER_LOCAL = 4,   // lw_local T *x
};

// The number of parameters, and the facts about one. Any output may be NULL. The name lives as long
// as the handle, the dtype of a `void *` is LW_INFER, and that of a vector is its elements'.
LW_API int32_t lw_kernel_parameter_count(const lw_kernel *kernel);
LW_API lw_status lw_kernel_parameter(const lw_kernel *kernel, int32_t index, const char **name,
                                     lw_parameter_kind *kind, lw_dtype *dtype);

// Launches

// Starts with its size, as an option struct does, but is never NULL. Axis 0 is the one along which
// threads are neighbours. A grid with no groups launches nothing.
typedef struct lw_grid {
    uint32_t size;
    int32_t ndim; // 1 to 3, and 0 stands for 1. The entries of further axes are 0 or 1.
    int64_t groups[3];
    int64_t group_size[3];
    uint64_t local_bytes; // For a native CUDA kernel's `extern __shared__` array.
} lw_grid;

typedef int32_t lw_argument_kind;
enum {
    LW_ARGUMENT_VALUE = 1,  // One element of `dtype` at `value`. Nothing is converted.
    LW_ARGUMENT_BUFFER = 2, // `buffer` from `offset` on, which must hold at least `size` bytes.
    LW_ARGUMENT_LOCAL = 3,  // `size` bytes of local memory for each group.
};

typedef struct lw_argument {
    lw_argument_kind kind;
    lw_dtype dtype; // For memory it may be LW_INFER, and is then not checked.
    const void *value;
    lw_buffer *buffer;
    uint64_t offset;
    uint64_t size;
} lw_argument;

// Optional sugar, in C: `(lw_argument[]){LW_BUFFER(x, 0), LW_VALUE(LW_INT32, &n)}`.
#define LW_VALUE(type, item) ((lw_argument){LW_ARGUMENT_VALUE, type, item, 0, 0, 0})
#define LW_BUFFER(memory, at) ((lw_argument){LW_ARGUMENT_BUFFER, LW_INFER, 0, memory, at, 0})
#define LW_LOCAL_BYTES(bytes) ((lw_argument){LW_ARGUMENT_LOCAL, LW_INFER, 0, 0, 0, bytes})

// Queues the kernel on `stream`, after whatever its buffers must wait for. The grid and the
// arguments' number, types, devices, ranges and alignments are checked first; the indices that the
// kernel computes are not. Values have been read when this returns. A buffer at an offset that a
// native kernel cannot take may cost a compile or go through a copy. Each buffer's `size`, unless
// it is 0, must then cover all that the kernel touches.
LW_API lw_status lw_kernel_launch(lw_kernel *kernel, lw_stream *stream, const lw_grid *grid,
                                  int32_t count, const lw_argument *arguments);

// Checks a launch, copies its values and keeps its kernel and buffers alive. Running it is
// lw_kernel_launch with those arguments.
LW_API lw_launch *lw_launch_create(lw_kernel *kernel, const lw_grid *grid, int32_t count,
                                   const lw_argument *arguments);
LW_API lw_status lw_launch_run(lw_launch *launch, lw_stream *stream);

// Launches the kernel on arrays, in order with all other operations on them, on the stream of the
// first that it writes. A pointer takes an array of its dtype, which is evaluated, and which the
// kernel sees in C order; one that is written must be C-contiguous. A value takes a scalar, weak
// or of its dtype, and local memory a weak integer that counts its bytes.
LW_API lw_status lw_kernel_apply(lw_kernel *kernel, const lw_grid *grid, int32_t count,
                                 lw_array *const *arguments);

#endif
