// Dtypes in DLPack's terms. Each of these fails for one that the other side lacks.
#ifndef LANEWISE_ARRAY_EXCHANGE_DLPACK_TERMS_H
#define LANEWISE_ARRAY_EXCHANGE_DLPACK_TERMS_H

#include "array/exchange/dlpack/structs.h"

#include <lanewise/dlpack.h>

lw_status dtype_to_dlpack(lw_dtype dtype, dlpack_dtype *out);
lw_status dtype_from_dlpack(dlpack_dtype given, lw_dtype *out);

// Why an import of the legacy struct is read-only. Passing it on in the same struct loses nothing.
extern const char legacy_import[];

#endif
