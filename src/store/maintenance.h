/* The store's threads. One keeps time and never waits for the storage: it wakes parked requests and
 * drops old versions and idle maps. The others are in follower.h and claims.h. */
#ifndef STORE_MAINTENANCE_H
#define STORE_MAINTENANCE_H

#include "store/catalog.h"

/* First learns what the storage holds. */
bool maintenance_start(store *s, problem *p);
void maintenance_stop(store *s);

/* For those threads: sleeps, and returns false if the store is closing. */
bool maintenance_rest(store *s, double seconds);

#endif
