/* Making room when the memory budget is spent. */
#ifndef STORE_RECLAIM_H
#define STORE_RECLAIM_H

#include "store/catalog.h"

/* The budget's `reclaim`. Old versions go first, then on shared storage idle maps, then derived
 * data; but the last two stay if even all of them would be too little. */
bool reclaim_memory(void *context, size_t missing);

#endif
