/* The kernels, in Trowel. This file is compiled once for each value type, with -DVALUE_f32 and so on. */
#include "typed/mttkrp.h"
#include "typed/sddmm.h"
#include "typed/spgemm.h"
#include "typed/spmm.h"
#include "typed/spmv.h"

const Kernels KERNELS = {spmv, spmm, sddmm, multiply_row, expand_narrow_row, mttkrp};
