/* What a file of kernels includes. The file is compiled twice: as the subject, with the plugin, and with -DREFERENCE,
   where every access is traced and each kernel is described to the harness. */
#ifndef HARNESS_KERNEL_H
#define HARNESS_KERNEL_H

#include <math.h>
#include <trowel.h>

#include "description.h"

#ifdef REFERENCE
#include "reference.h"
#define FUNCTION(name) static void reference_##name
#else
#define FUNCTION(name) __attribute__((noipa)) void subject_##name
#define UNSET(tile)
#endif

#endif
