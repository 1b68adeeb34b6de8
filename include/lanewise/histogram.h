#ifndef LANEWISE_HISTOGRAM_H
#define LANEWISE_HISTOGRAM_H

#include <lanewise/array.h>

#endif
