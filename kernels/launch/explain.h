// One launch of a pass, in words and source.
#ifndef LANEWISE_KERNELS_LAUNCH_EXPLAIN_H
#define LANEWISE_KERNELS_LAUNCH_EXPLAIN_H

#include "kernels/launch/part.h"

typedef struct explanation {
    int32_t launch_count;
    bool has_sources;
    text plans;
    text sources;
} explanation;

void explain_launch(const part *what, explanation *out);
void explain_copy(int64_t bytes, explanation *out);

// The plans and then the sources as one string, which the caller frees.
char *explanation_finish(explanation *in);

void explanation_free(explanation *in);

// The names of what a pass computes, in one line that the caller frees.
char *operations_text(const pass *p);

#endif
