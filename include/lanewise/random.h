#ifndef LANEWISE_RANDOM_H
#define LANEWISE_RANDOM_H

#include <lanewise/array.h>

#endif
