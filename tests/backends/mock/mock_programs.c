// The mock driver's modules, kernels and launches.
#include "tests/backends/mock/mock_parts.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SYMBOLS = 32, PLAIN_LOCAL_BYTES = 48 << 10 };

// A kernel or a variable that has been looked up.
struct CUfunc_st {
    char name[256];
    int allowed_local_bytes;
    CUdeviceptr address;
};

struct CUmod_st {
    struct CUfunc_st symbols[MAX_SYMBOLS];
    size_t size;
    _Alignas(Elf64_Ehdr) char image[];
};

static CUfunction symbol_called(CUmodule module, const char *name) {
    CUfunction symbol = module->symbols;
    while (symbol->name[0] && strcmp(symbol->name, name) != 0)
        if (++symbol == module->symbols + MAX_SYMBOLS) abort();
    if (symbol->name[0]) return symbol;

    snprintf(symbol->name, sizeof symbol->name, "%s", name);
    symbol->allowed_local_bytes = PLAIN_LOCAL_BYTES;
    return symbol;
}

// The size of a cubin's variable, or zero.
static size_t variable_size(const char *image, const char *name) {
    if (strncmp(image, ELFMAG, SELFMAG) != 0) return 0;

    const Elf64_Ehdr *header = (const void *)image;
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_SYMTAB) continue;

        const Elf64_Sym *symbols = (const void *)(image + table->sh_offset);
        const char *names = image + sections[table->sh_link].sh_offset;
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (ELF64_ST_TYPE(symbols[i].st_info) != STT_FUNC &&
                strcmp(names + symbols[i].st_name, name) == 0)
                return symbols[i].st_size;
    }
    return 0;
}

static CUresult module_load(CUmodule *module, const void *image) {
    IN_CONTEXT("cuModuleLoadData");

    bool is_cubin = strncmp(image, ELFMAG, SELFMAG) == 0;
    const Elf64_Ehdr *header = image;
    REQUIRE(is_cubin ? header->e_machine == EM_CUDA : strstr(image, ".target") != NULL,
            CUDA_ERROR_INVALID_IMAGE);
    REQUIRE(is_cubin || !mock.refuses_ptx, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    mock.cubins_loaded += is_cubin;
    mock.ptx_loaded += !is_cubin;

    size_t size = is_cubin ? header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) : strlen(image);
    *module = create_object(sizeof **module + size);
    (*module)->size = size;
    memcpy((*module)->image, image, size);
    return CUDA_SUCCESS;
}

static CUresult module_unload(CUmodule module) {
    IN_CONTEXT("cuModuleUnload");
    for (int i = 0; module && i < MAX_SYMBOLS; i++)
        if (module->symbols[i].address) memory_free(module->symbols[i].address);
    return destroy_object(module);
}

static CUresult module_get_function(CUfunction *function, CUmodule module, const char *name) {
    IN_CONTEXT("cuModuleGetFunction");

    char section[256];
    char heading[256];
    snprintf(section, sizeof section, ".text.%s", name);
    snprintf(heading, sizeof heading, ".entry %s(", name);
    REQUIRE(memmem(module->image, module->size, section, strlen(section) + 1) ||
                memmem(module->image, module->size, heading, strlen(heading)),
            CUDA_ERROR_NOT_FOUND);

    *function = symbol_called(module, name);
    return CUDA_SUCCESS;
}

static CUresult function_get_attribute(int *value, CUfunction_attribute attribute,
                                       CUfunction function) {
    IN_CONTEXT("cuFuncGetAttribute");
    REQUIRE(function, CUDA_ERROR_INVALID_HANDLE);
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = MAX_GROUP_SIZE; break;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = 0; break;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        *value = function->allowed_local_bytes;
        break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

bool is_valid_launch(const CUDA_KERNEL_NODE_PARAMS_v1 *launch) {
    uint64_t threads = (uint64_t)launch->blockDimX * launch->blockDimY * launch->blockDimZ;
    return launch->func && launch->kernelParams && !launch->extra &&
           launch->sharedMemBytes <= (unsigned)launch->func->allowed_local_bytes &&
           launch->gridDimX - 1 < INT32_MAX && launch->gridDimY - 1 < MAX_GROUPS_Y &&
           launch->gridDimZ - 1 < MAX_GROUPS_Y && threads - 1 < MAX_GROUP_SIZE;
}

static CUresult launch_kernel(CUfunction function, unsigned groups_x, unsigned groups_y,
                              unsigned groups_z, unsigned size_x, unsigned size_y, unsigned size_z,
                              unsigned local_bytes, CUstream stream, void **arguments,
                              void **extra) {
    ON_STREAM("cuLaunchKernel", stream);
    const CUDA_KERNEL_NODE_PARAMS_v1 launch = {function, groups_x, groups_y,    groups_z,  size_x,
                                               size_y,   size_z,   local_bytes, arguments, extra};
    REQUIRE(is_valid_launch(&launch), CUDA_ERROR_INVALID_VALUE);

    if (mock.on_launch)
        mock.on_launch((unsigned[]){groups_x, groups_y, groups_z},
                       (unsigned[]){size_x, size_y, size_z}, arguments);
    return CUDA_SUCCESS;
}

static CUresult function_set_attribute(CUfunction function, CUfunction_attribute attribute,
                                       int value) {
    IN_CONTEXT("cuFuncSetAttribute");
    REQUIRE(function && attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
                value <= MAX_LOCAL_BYTES,
            CUDA_ERROR_INVALID_VALUE);
    function->allowed_local_bytes = value;
    return CUDA_SUCCESS;
}

static CUresult module_get_global(CUdeviceptr *address, size_t *size, CUmodule module,
                                  const char *name) {
    IN_CONTEXT("cuModuleGetGlobal");
    REQUIRE(address && size && module && name, CUDA_ERROR_INVALID_VALUE);
    *size = variable_size(module->image, name);
    REQUIRE(*size > 0, CUDA_ERROR_NOT_FOUND);

    CUfunction symbol = symbol_called(module, name);
    CUresult code = symbol->address ? CUDA_SUCCESS : memory_allocate(&symbol->address, *size);
    *address = symbol->address;
    return code;
}

static CUresult best_group_size(int *groups, int *group_size, CUfunction function,
                                CUoccupancyB2DSize local_bytes_of, size_t local_bytes, int limit) {
    IN_CONTEXT("cuOccupancyMaxPotentialBlockSize");
    REQUIRE(function && !local_bytes_of && local_bytes == 0, CUDA_ERROR_INVALID_VALUE);
    *groups = 132;
    *group_size = limit > 0 ? limit : MAX_GROUP_SIZE;
    return CUDA_SUCCESS;
}

const entry program_entries[] = {
    ENTRY(cuFuncGetAttribute, 2020, function_get_attribute),
    ENTRY(cuFuncSetAttribute, 9000, function_set_attribute),
    ENTRY(cuLaunchKernel, 4000, launch_kernel),
    ENTRY(cuModuleGetFunction, 2000, module_get_function),
    ENTRY(cuModuleGetGlobal, 3020, module_get_global),
    ENTRY(cuModuleLoadData, 2000, module_load),
    ENTRY(cuModuleUnload, 2000, module_unload),
    ENTRY(cuOccupancyMaxPotentialBlockSize, 6050, best_group_size),
    {0},
};
