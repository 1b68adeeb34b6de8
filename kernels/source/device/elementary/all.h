// All the elementary functions of one width, for C that is compiled with the library. Takes WIDTH,
// and undefines it. kernels/source/elementary.c has the same files in the same order.

#include "begin.h"

#include "bits.h"
#include "pairs.h"

#if WIDTH == 32
#include "coefficients32.h"
#else
#include "coefficients64.h"
#endif

#include "exponentials.h"
#include "logarithms.h"
#include "powers.h"
#include "trigonometry.h"

#include "arcs.h"
#include "error_functions.h"
#include "gamma.h"

#include "end.h"
