#ifndef LANEWISE_SETS_H
#define LANEWISE_SETS_H

#include <lanewise/array.h>

#endif
