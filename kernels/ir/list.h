// Several small passes as one, which a single group runs one after the other. That takes a quarter
// of the time of a launch for each, whatever they read of each other's results.
#ifndef LANEWISE_KERNELS_IR_LIST_H
#define LANEWISE_KERNELS_IR_LIST_H

#include "kernels/ir/pass.h"

// Whether an arranged pass is a short map of built-in functions over one axis.
bool can_be_listed(const pass *p);

// Whether a list, which may be empty, has room for such a pass.
bool list_has_room(const pass *list, const pass *added);

void list_append(pass *list, const pass *added);

#endif
