#ifndef LANEWISE_LINALG_H
#define LANEWISE_LINALG_H

#include <lanewise/array.h>

#endif
