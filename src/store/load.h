/* Bringing a name's state up to date with the storage. */
#ifndef STORE_LOAD_H
#define STORE_LOAD_H

#include "store/catalog.h"

/* Makes `state` agree with `head`, reading only the missing edits where it can. The content is
 * loaded if `wanted` or if it was in memory. If that fails, `state` is left without a map, or as it
 * was if the storage itself failed; either way the result is false. */
bool load_state(store *s, storage_session *session, const storage_head *head, bool wanted,
                map_state *state, problem *p);

/* Whether `now` is the very version that `head`, which exists, tells of. */
static inline bool load_is_at_head(const map_version *now, const storage_head *head) {
    return now->durable && now->version == head->version && now->checksum == head->checksum;
}

/* The state of a stored name whose map is not in memory. */
map_state load_state_of_head(const storage_head *head);

bool load_problem_damaged(problem *p, const char *name);

#endif
