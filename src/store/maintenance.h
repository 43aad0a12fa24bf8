/* The store's own thread: expires idle maps, reserves versions, and follows shared storage. */
#ifndef STORE_MAINTENANCE_H
#define STORE_MAINTENANCE_H

#include "store/catalog.h"

/* First learns what the storage holds. */
bool maintenance_start(store *s, problem *p);
void maintenance_stop(store *s);

#endif
