/* Everything that changes a name's state runs as a task of that name's slot. Tasks that wait
 * together form a transaction: one look at the storage, each write in turn, one commit, one
 * publication.
 */
#ifndef STORE_TRANSACTION_H
#define STORE_TRANSACTION_H

#include "store/catalog.h"

/* Brings the name up to date with the storage. With `pinned`, also loads it and pins it there; a
 * name with no map is then no failure, and leaves `*pinned` zero. */
bool transaction_refresh(store *s, const char *name, map_version *pinned, problem *p);

#endif
