#ifndef LANEWISE_STATISTICS_H
#define LANEWISE_STATISTICS_H

#include <lanewise/array.h>

#endif
