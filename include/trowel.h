/* Trowel: tile kernels in plain C. This header alone is the specification; -fplugin=trowel only adds speed. */
#ifndef TROWEL_H
#define TROWEL_H

#define TROWEL_VERSION "0.1.0"

#include "trowel/lanes.h"
#include "trowel/access.h"
#include "trowel/index.h"
#include "trowel/reduce.h"
#include "trowel/maths.h"
#include "trowel/dot.h"
#include "trowel/convert.h"
#include "trowel/arithmetic.h"
#include "trowel/view.h"
#include "trowel/block.h"
#include "trowel/shape.h"
#include "trowel/tile_reduce.h"
#include "trowel/combine.h"
#include "trowel/histogram.h"
#include "trowel/sort.h"
#include "trowel/wide_dot.h"
#include "trowel/atomic.h"
#include "trowel/random.h"
#include "trowel/hints.h"
#include "trowel/grid_order.h"

#endif
