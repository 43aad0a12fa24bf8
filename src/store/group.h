/* Everything that changes a name's state runs as a task of that name's slot. Tasks that wait
 * together form a group: one look at the storage, each write in turn, one commit, one publication.
 */
#ifndef STORE_GROUP_H
#define STORE_GROUP_H

#include "store/catalog.h"

/* Levels the name with the storage. With `pinned`, also loads it and pins it there; a name with no
 * map is then no failure, and leaves the snapshot zero. */
bool group_refresh(store *s, const char *name, snapshot *pinned, problem *p);

bool group_problem_no_map(problem *p, const char *name);

#endif
