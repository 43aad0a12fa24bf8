/* The thread that talks to the storage unasked: it follows other daemons' changes, and reserves
 * versions for maps that are not durable. */
#ifndef STORE_FOLLOWER_H
#define STORE_FOLLOWER_H

#include "store/catalog.h"

/* Learns what the storage holds, before the store is used. */
bool follower_prepare(store *s, problem *p);
void *follower_run(void *context);

#endif
