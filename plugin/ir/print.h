/* The IR as text. */
#ifndef TROWEL_IR_PRINT_H
#define TROWEL_IR_PRINT_H

#include <stdio.h>

#include "ir/statement.h"

void print_region(FILE *file, const Region *region);

#endif
