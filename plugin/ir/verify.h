/* The check that stands between the core and the compiler: a plan that fails it is never written. */
#ifndef TROWEL_IR_VERIFY_H
#define TROWEL_IR_VERIFY_H

#include "ir/statement.h"

/* Returns null if operand types agree and every variable is defined once, before and around its uses.
   Otherwise names the fault. */
const char *find_fault(const Region *region);

#endif
