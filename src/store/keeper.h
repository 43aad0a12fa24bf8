/* The store's own thread: expires idle maps, reserves versions, and follows shared storage. */
#ifndef STORE_KEEPER_H
#define STORE_KEEPER_H

#include "store/catalog.h"

/* First learns what the storage holds. */
bool keeper_start(store *s, problem *p);
void keeper_stop(store *s);

#endif
