// What reduce and scan share: choosing the operator, and bringing the items to its type.
#ifndef LANEWISE_ARRAY_FOLD_H
#define LANEWISE_ARRAY_FOLD_H

#include "array/array.h"

// The predefined operator for x's items: of the `asked` type or, for LW_INFER, of the usual one.
lw_operator *operator_for(predefined which, const lw_array *x, lw_dtype asked);

// x's items as the type of `op`, by any cast if that type was `asked` for.
lw_array *items_for(const lw_operator *op, lw_array *x, lw_dtype asked);

#endif
