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

#endif
