#include "core/base/spares.h"

#include "core/base/error.h"

#include <stdatomic.h>
#include <stdlib.h>

void *spares_take(spares *kept) {
    for (int i = 0; i < MAX_SPARES; i++) {
        void *piece = kept->pieces[i] ? atomic_exchange(&kept->pieces[i], NULL) : NULL;
        if (piece) return piece;
    }
    return allocate_uncleared(kept->size);
}

void spares_put(spares *kept, void *piece) {
    for (int i = 0; i < MAX_SPARES; i++) {
        void *none = NULL;
        if (!kept->pieces[i] && atomic_compare_exchange_strong(&kept->pieces[i], &none, piece))
            return;
    }
    free(piece);
}
