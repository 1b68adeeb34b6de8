#include "backends/opencl/pocl.h"

#include "backends/plugin.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

// Whether `holds` is true of any file in the folder whose name matches.
static bool any_file(const char *path, const char *pattern,
                     bool (*holds)(int folder, const char *name)) {
    DIR *folder = opendir(path);
    if (!folder) return false;

    bool is_found = false;
    for (const struct dirent *file; !is_found && (file = readdir(folder));)
        is_found = fnmatch(pattern, file->d_name, 0) == 0 && holds(dirfd(folder), file->d_name);
    closedir(folder);
    return is_found;
}

// Drivers

static bool names_pocl(int folder, const char *name) {
    int file = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return false;

    char library[PATH_MAX] = "";
    bool is_read = read(file, library, sizeof library - 1) > 0;
    close(file);
    return is_read && strstr(library, "libpocl");
}

static bool names_another(int folder, const char *name) {
    return !names_pocl(folder, name);
}

bool pocl_is_alone(void) {
    static const char *const gpu_files[] = {"/dev/dri",    "/dev/nvidiactl", "/dev/kfd",
                                            "/dev/dxg",    "/dev/mali0",     "/dev/kgsl-3d0",
                                            "/dev/galcore"};
    for (size_t i = 0; i < COUNT_OF(gpu_files); i++)
        if (access(gpu_files[i], F_OK) == 0) return false;
    if (getenv("OCL_ICD_FILENAMES") || getenv("OPENCL_VENDOR_PATH")) return false;

    const char *vendors = getenv("OCL_ICD_VENDORS");
    if (!vendors) vendors = "/etc/OpenCL/vendors";
    return any_file(vendors, "*.icd", names_pocl) && !any_file(vendors, "*.icd", names_another);
}

// The linker

static bool is_program(int folder, const char *name) {
    return faccessat(folder, name, X_OK, 0) == 0;
}

// Clang also takes one whose name starts with the target.
static bool holds_linker(const char *start, int length, const char *end) {
    char folder[PATH_MAX];
    char plain[PATH_MAX + sizeof "/ld"];
    snprintf(folder, sizeof folder, "%.*s%s", length, start, end);
    snprintf(plain, sizeof plain, "%s/ld", folder);
    if (is_program(AT_FDCWD, plain)) return true;

    struct utsname system = {0};
    uname(&system);
    char pattern[sizeof system.machine + sizeof "-*-ld"];
    snprintf(pattern, sizeof pattern, "%s-*-ld", system.machine);
    return any_file(folder, pattern, is_program);
}

static bool is_on_path(void) {
    for (const char *rest = getenv("PATH"); rest && *rest;) {
        int length = (int)strcspn(rest, ":");
        if (holds_linker(rest, length, "")) return true;
        rest += length + (rest[length] == ':');
    }
    return false;
}

// As in conda's and pip's packages. The platform is a variable in PoCL's library.
static bool comes_with_pocl(cl_platform_id platform) {
    Dl_info library;
    const char *slash = dladdr(platform, &library) ? strrchr(library.dli_fname, '/') : NULL;
    if (!slash) return false;

    int length = (int)(slash - library.dli_fname);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", length, library.dli_fname);
    return any_file(folder, "ld.lld*", is_program) || holds_linker(folder, length, "/../bin");
}

lw_status pocl_check_linker(cl_platform_id platform, lw_driver_error *error) {
    if (is_on_path() || comes_with_pocl(platform)) return LW_OK;
    return FAIL(error, LW_ERROR_UNAVAILABLE,
                "PoCL needs the linker ld, which is not on PATH: install binutils, or use the host "
                "backend");
}
