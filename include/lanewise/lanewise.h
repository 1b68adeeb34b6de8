// Lanewise: n-dimensional array work on any device. This header includes the whole API except
// driver.h, which only backends need. base.h states the rules that every call follows.
#ifndef LANEWISE_LANEWISE_H
#define LANEWISE_LANEWISE_H

#include <lanewise/array.h>
#include <lanewise/base.h>
#include <lanewise/buffer.h>
#include <lanewise/create.h>
#include <lanewise/device.h>
#include <lanewise/dlpack.h>
#include <lanewise/dtype.h>
#include <lanewise/einsum.h>
#include <lanewise/elementwise.h>
#include <lanewise/fft.h>
#include <lanewise/fold.h>
#include <lanewise/foreign.h>
#include <lanewise/formula.h>
#include <lanewise/function.h>
#include <lanewise/histogram.h>
#include <lanewise/indexing.h>
#include <lanewise/linalg.h>
#include <lanewise/mapping.h>
#include <lanewise/native.h>
#include <lanewise/npy.h>
#include <lanewise/numerical.h>
#include <lanewise/pool.h>
#include <lanewise/program.h>
#include <lanewise/random.h>
#include <lanewise/scope.h>
#include <lanewise/select.h>
#include <lanewise/sets.h>
#include <lanewise/shape.h>
#include <lanewise/sort.h>
#include <lanewise/statistics.h>
#include <lanewise/stream.h>
#include <lanewise/typed.h>
#include <lanewise/version.h>
#include <lanewise/view.h>

#endif
