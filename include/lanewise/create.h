#ifndef LANEWISE_CREATE_H
#define LANEWISE_CREATE_H

#include <lanewise/array.h>

#endif
