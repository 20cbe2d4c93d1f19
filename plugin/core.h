/* Where the compiler's bridge meets the core. The bridge fills in `target`, builds a Region with the IR's
   constructors, calls optimise_region and, if that changed anything, writes back what place_region makes of it. */
#ifndef TROWEL_CORE_H
#define TROWEL_CORE_H

#include <gmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
namespace trowel {
extern "C" {
#endif

#include "ir/functions.h"
#include "ir/logic.h"
#include "ir/range.h"
#include "ir/statement.h"
#include "ir/target.h"
#include "place/program.h"

/* Rewrites the region into vector code and leaves a remark on its sites. Returns false if the source should stay as
   written. If `dump` is not null, the IR is printed there after each step. */
bool optimise_region(Region *region, FILE *dump);

/* Frees every node, statement and remark. */
void release_region(void);

#ifdef __cplusplus
}
}
#endif

#endif
