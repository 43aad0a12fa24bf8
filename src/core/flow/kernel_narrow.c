/* The kernel for any processor, on prices of 32 bits. */
#include "core/flow/kernel.h"

typedef uint32_t price;
#define NONE GS_NARROW_NONE
#define KERNEL gs_flow_kernel_narrow

#include "core/flow/rows_portable.h"

#include "core/flow/kernel_body.h"
