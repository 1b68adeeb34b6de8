// It stands alone, so that backends, tools and bindings may include it too.
#ifndef LANEWISE_CORE_BASE_COUNT_OF_H
#define LANEWISE_CORE_BASE_COUNT_OF_H

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
