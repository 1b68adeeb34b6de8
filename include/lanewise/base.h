// The rules that every call follows, and errors.
//
// Handles are opaque and counted. The caller owns every handle returned and gives it up with
// lw_TYPE_release. lw_TYPE_retain takes one more count and gives its argument. Both ignore NULL.
// Arguments are only borrowed. A handle keeps what it needs alive, so handles may be released in
// any order and from any thread. While a scope is open, it owns the new handles: see scope.h.
//
// A function that makes one handle returns it or NULL. One that gives a count or a like fact gives
// -1 on failure, unless it says otherwise, and any other that can fail returns an lw_status. A NULL
// handle as an argument fails at once and keeps the earlier error, so a chain of calls needs one
// check, at its end. Any other NULL is LW_ERROR_ARGUMENT, except where the call allows it, and for
// a list of no entries. The library never prints, exits or aborts.
//
// Arguments come in this order: the operator or the device; the arrays that the axes are of; the
// axes; other operands; the options; the outputs. A list follows its count. A negative axis counts
// from the last. Text ends with a zero byte.
//
// No pointer is kept after a call returns, and no call waits for the device, unless it says so.
// Calls from several threads are safe unless one writes an array or buffer that another uses. An
// export or a mapping counts as a write. A call needs less than 128 KiB of stack, neither depends
// on the thread's floating-point mode nor changes it, and installs no signal handler of its own.
//
// The host backend and its handles work in a forked child. If the parent had started any other
// backend, the child can use none of those: their handles fail with LW_ERROR_UNAVAILABLE, and can
// be released.
//
// A program that follows these headers and the manual keeps working in later releases, but for the
// changes that CHANGELOG.md lists with an upgrade step. A struct that starts with its size may gain
// fields at its end. Messages may be reworded, and the last bits of float folds may change.
#ifndef LANEWISE_BASE_H
#define LANEWISE_BASE_H

#include <stdint.h>

#ifdef __cplusplus
#define LW_API extern "C" __attribute__((visibility("default")))
#else
#define LW_API __attribute__((visibility("default")))
#endif

typedef int32_t lw_status;
enum {
    LW_OK = 0,
    LW_ERROR_ARGUMENT = 1,     // A value that the call cannot take.
    LW_ERROR_SHAPE = 2,        // Shapes that do not fit together.
    LW_ERROR_DTYPE = 3,        // A dtype that the operation does not take.
    LW_ERROR_INDEX = 4,        // An axis, index or byte range that is out of bounds.
    LW_ERROR_OVERFLOW = 5,     // A number that does not fit its type.
    LW_ERROR_SYNTAX = 6,       // A formula or snippet that cannot be parsed.
    LW_ERROR_COMPILE = 7,      // Source that the device's compiler refuses.
    LW_ERROR_MEMORY = 8,       // The host or the device is out of memory.
    LW_ERROR_FILE = 9,         // A file that cannot be read or written.
    LW_ERROR_FORMAT = 10,      // A file whose contents are not what they should be.
    LW_ERROR_UNAVAILABLE = 11, // A backend or device that is missing or unusable.
    LW_ERROR_UNSUPPORTED = 12, // Something that this device cannot do.
    LW_ERROR_DRIVER = 13,      // A failure inside the vendor's driver.
    LW_ERROR_INTERRUPTED = 14, // A call that was ended early: see lw_set_interrupt_check.
    LW_ERROR_MATRIX = 15,      // A matrix that is singular, indefinite or not finite.
};

// DLPack's numbers for kinds of memory, which backends report and dlpack.h exchanges.
enum {
    LW_DLPACK_CPU = 1,
    LW_DLPACK_CUDA = 2,
    LW_DLPACK_PINNED = 3, // The host's, pinned by CUDA.
    LW_DLPACK_OPENCL = 4,
    LW_DLPACK_MANAGED = 13, // CUDA's, which moves to the device that uses it.
};

// The code and the message of this thread's last failure; LW_OK and "" before the first. Only a
// failing call changes them. The message is valid until this thread's next failure.
LW_API lw_status lw_error_status(void);
LW_API const char *lw_error_message(void);

// The errno of the system call behind that failure if it is an LW_ERROR_FILE that has one; else 0.
LW_API int32_t lw_error_errno(void);

// For a library that is built on this one: records a failure of its own, so that its NULL results
// chain in the same way, and gives `status` back. The message is copied; it may be NULL, for "", or
// the present one. LW_OK clears the failure.
LW_API lw_status lw_error_set(lw_status status, const char *message);

// For ending a long call early, as Ctrl-C should. Gives nonzero to end the call that this thread is
// in. It should go on doing so until that call has returned. It may call the library.
typedef int32_t lw_interrupt_check(void);

// Sets the check for the whole process, or none for NULL, and gives the one that was set before.
//
// A call that takes long asks it about ten times a second, on its own thread: during a kernel or a
// product on the host, a compile, and a wait for any device. A short call never asks.
//
// An interrupted call fails with LW_ERROR_INTERRUPTED, and may be repeated. Arrays keep their
// values, and those that were pending still are. Work that a GPU has been given runs to its end,
// and so does a write into an existing array once it has begun: such a call may return early with
// LW_OK, and later work is ordered after it as always. A release is never interrupted.
LW_API lw_interrupt_check *lw_set_interrupt_check(lw_interrupt_check *check);

// For a language with a global lock, which it need not give up for a call that only records work.
// It must neither block nor call the library.
typedef void lw_wait_hook(void);

// Sets the hook for the whole process, or none for NULL, and gives the one that was set before.
//
// A call on arrays runs it, on its own thread and perhaps many times, before it launches, copies,
// compiles, asks a driver for memory, calls a deleter, or waits for a device or another thread.
// Calls on files, and those that open a device, may wait without it.
LW_API lw_wait_hook *lw_set_wait_hook(lw_wait_hook *hook);

// The version of the library that is loaded, as "MAJOR.MINOR.PATCH". It lives as long as the
// process.
LW_API const char *lw_version(void);

// Frees a string that the library returned as `char *`. Ignores NULL.
LW_API void lw_string_release(char *string);

// Optional sugar: `LW_AUTO(lw_array) *x = ...;` releases x when it goes out of scope.
#define LW_AUTO(type) __attribute__((cleanup(type##_cleanup))) type

// Makes LW_AUTO work for a type that has a TYPE_release function.
#define LW_DEFINE_AUTO(type)                                                                       \
    __attribute__((unused)) static inline void type##_cleanup(struct type **handle) {              \
        type##_release(*handle);                                                                   \
    }

// An option struct starts with its own size, and zero is every field's default, as is a NULL
// pointer to the struct. A field or a flag that the loaded library lacks is refused unless it is
// zero. A handle in it is used if it is set. Its flag also makes NULL a failure, so that the NULL
// of an earlier failure is not taken for the default.
//
// Optional sugar, for C but not C++: `LW_OPTIONS(lw_reduce_options, .keepdims = 1)`.
#define LW_OPTIONS(type, ...) (&(const type){.size = sizeof(type), __VA_ARGS__})

#endif
