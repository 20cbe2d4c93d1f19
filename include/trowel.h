/* Trowel: tile kernels in plain C. This header alone is the specification; -fplugin=trowel only adds speed.
   dlpack.h, print.h, scratch.h and sparse.h are included by name; the other headers in trowel/ serve those below. */
#ifndef TROWEL_H
#define TROWEL_H

#define TROWEL_VERSION "0.2.0"

/* Lanes and grids. */
#include "trowel/lanes.h"
#include "trowel/grid_order.h"
#include "trowel/reduce.h"

/* Elements. */
#include "trowel/index.h"
#include "trowel/arithmetic.h"
#include "trowel/maths.h"
#include "trowel/convert.h"
#include "trowel/random.h"

/* Memory. */
#include "trowel/access.h"
#include "trowel/view.h"
#include "trowel/block.h"
#include "trowel/atomic.h"
#include "trowel/hints.h"
#include "trowel/streaming.h"

/* Whole tiles. */
#include "trowel/shape.h"
#include "trowel/tile_reduce.h"
#include "trowel/tile_search.h"
#include "trowel/tile_scan.h"
#include "trowel/combine.h"
#include "trowel/histogram.h"
#include "trowel/sort.h"

/* Matrix products. */
#include "trowel/dot.h"
#include "trowel/dot_batched.h"
#include "trowel/dot_scaled.h"

#endif
