/* The kernel for any processor, on prices of 64 bits. */
#include "core/flow/kernel.h"

typedef uint64_t price;
#define NONE GS_WIDE_NONE
#define KERNEL gs_flow_kernel_wide

#include "core/flow/rows_portable.h"

#include "core/flow/kernel_body.h"
