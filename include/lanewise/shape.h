#ifndef LANEWISE_SHAPE_H
#define LANEWISE_SHAPE_H

#include <lanewise/array.h>

#endif
