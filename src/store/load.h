/* Bringing a name's state up to date with the storage. */
#ifndef STORE_LOAD_H
#define STORE_LOAD_H

#include "store/catalog.h"

/* Makes `state` agree with `head`, reading only the missing edits where it can. The content is
 * loaded if `wanted` or if it was in memory. If that fails, `state` is left without a map, or as it
 * was if the storage itself failed; either way the result is false. The versions that it passes go
 * to `replaced`. */
bool load_state(store *s, storage_session *session, const storage_head *head, bool wanted,
                map_state *state, version_list *replaced, problem *p);

/* Builds a replaced version from shared storage. `*older` is zero if its records are gone. */
bool load_old_version(store *s, const char *name, uint64_t version, map_version *older, problem *p);

/* Whether `now` is the very version that `head`, which exists, tells of. */
static inline bool load_is_at_head(const map_version *now, const storage_head *head) {
    return now->durable && now->version == head->version && now->checksum == head->checksum;
}

/* The state of a stored name whose map is not in memory. */
map_state load_state_of_head(const storage_head *head);

/* For a map whose state has this `fault`. */
bool load_problem(problem *p, problem_code fault, const char *name);

/* Whether a load failed for a reason of that map's own, and not because the storage did. */
static inline bool load_failed_for_the_map(const problem *p) {
    return p->code == PROBLEM_DAMAGED_MAP || p->code == PROBLEM_NEWER_FORMAT ||
           p->code == PROBLEM_OUT_OF_MEMORY;
}

#endif
