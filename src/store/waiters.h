/* Parked requests (store_park). Each function needs the store's mutex. */
#ifndef STORE_WAITERS_H
#define STORE_WAITERS_H

#include "store/catalog.h"

/* Wakes those whose wait the slot's state has ended. */
void waiters_wake_ready(store *s, slot *entry);
/* The same for all slots. */
void waiters_wake_all_ready(store *s);
/* For a slot that is going. */
void waiters_wake_all(store *s, slot *entry);
/* Wakes those whose time is up, and returns the next deadline or infinity. */
double waiters_wake_late(store *s, double now);

#endif
