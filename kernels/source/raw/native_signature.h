// A native kernel's signature, as it stands in CUDA C++, OpenCL C or portable source.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_NATIVE_SIGNATURE_H
#define LANEWISE_KERNELS_SOURCE_RAW_NATIVE_SIGNATURE_H

#include "kernels/source/raw/signature.h"

// Reads the parameters alone, or the kernel's whole head. They may use `structs` and the types that
// `typedefs` declares.
lw_status native_signature_parse(const char *signature, const char *typedefs,
                                 const struct_list *structs, raw_signature *out);

#endif
