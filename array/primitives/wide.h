// Wide elements: structs too large for a kernel to hold as values. Work that only moves them runs
// on their words, which lie along one more axis. Any other work is refused.
//
// Such work is evaluated at its call, because a field of pending words could not be fused.
#ifndef LANEWISE_ARRAY_PRIMITIVES_WIDE_H
#define LANEWISE_ARRAY_PRIMITIVES_WIDE_H

#include "array/primitives/write.h"
#include "core/types/dtype.h"

// Whether the input is a wide element, or a field of a wide scalar.
static inline bool needs_words(const view *in) {
    return is_wide_element(in->is_scalar ? in->storage->dtype : in->dtype);
}

// defer_on_views, where the result is wide or an input needs_words. The inputs have been broadcast.
lw_array *defer_wide(const operation *is, const layout *domain, const layout *result, int32_t count,
                     view *inputs);

// Describes a write of wide elements as one of words. The caller ends it with release_word_write,
// after a failure too.
lw_status write_as_words(const array_write *asked, array_write *out);
void release_word_write(array_write *words);

#endif
