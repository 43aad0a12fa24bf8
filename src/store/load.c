#include "store/load.h"

#include "store/record.h"
#include "support/log.h"

#define QUICK_TILES (768 * 768)

typedef struct replay {
    budget *memory;
    const gs_map *map;
    uint64_t next_version, cost;
} replay;

static bool missing_record(problem *p, uint64_t version) {
    return problem_set(p, PROBLEM_DAMAGED_MAP, "the record of version %ju is missing",
                       (uintmax_t)version);
}

static bool replay_record(void *context, const storage_record *record, problem *p) {
    replay *r = context;
    if (record->version != r->next_version)
        return missing_record(p, r->next_version);
    const gs_allocator *scratch = &r->memory->requests;
    const gs_map *next =
        r->map ? record_apply_edits(record->bytes, record->length, r->map, scratch, &r->cost, p)
               : record_read_map(record->bytes, record->length, &r->memory->maps, scratch, p);
    gs_map_release(r->map);
    r->map = next;
    r->next_version++;
    return next != NULL;
}

/* Replays from `known`'s map, or from the snapshot if `known` is NULL. */
static bool load_content(store *s, storage_session *session, const storage_head *head,
                         const map_state *known, map_state *loaded, problem *p) {
    replay r = {s->memory, NULL, head->snapshot_version, 0};
    if (known)
        r = (replay){s->memory, gs_map_retain(known->current.map), known->current.version + 1,
                     known->replay_cost};
    bool whole = s->database->read(s->database, session, r.next_version - 1, replay_record, &r, p);
    if (whole && (!r.map || r.next_version != head->version + 1))
        whole = missing_record(p, r.next_version);
    if (whole && gs_map_checksum(r.map) != head->checksum)
        whole = problem_set(p, PROBLEM_DAMAGED_MAP, "its content does not match its checksum");

    const gs_map *shared;
    if (whole && s->sharing && gs_sharing_add(s->sharing, r.map, &shared) == GS_OK) {
        gs_map_release(r.map);
        r.map = shared;
    }
    loaded->current.map = r.map;
    loaded->replay_cost = r.cost;
    if (whole) {
        loaded->current.attachment = known ? attachment_retain(known->current.attachment)
                                           : attachment_create(&s->memory->maps, NULL);
        whole = loaded->current.attachment || problem_out_of_memory(p);
    }
    if (!whole)
        map_version_release(&loaded->current);
    return whole;
}

bool load_problem_damaged(problem *p, const char *name) {
    return problem_set(p, PROBLEM_DAMAGED_MAP,
                       "the stored map '%s' is damaged; restore a backup, or replace or delete it",
                       name);
}

static bool load_stored(store *s, storage_session *session, const storage_head *head,
                        const map_state *state, map_state *loaded, problem *p) {
    const map_version *now = &state->current;
    bool extends = now->map && now->durable && now->version >= head->snapshot_version &&
                   now->version < head->version;
    if (extends && load_content(s, session, head, state, loaded, p))
        return true;
    /* Edits that do not fit what is in memory may still fit the snapshot, as after a restore. */
    if ((!extends || p->code == PROBLEM_DAMAGED_MAP) &&
        load_content(s, session, head, NULL, loaded, p))
        return true;
    if (p->code != PROBLEM_DAMAGED_MAP)
        return false;
    log_error("the stored map '%s' is damaged: %s", session->name, p->detail);
    loaded->damaged = true;
    return load_problem_damaged(p, session->name);
}

map_state load_state_of_head(const storage_head *head) {
    if (!head->exists)
        return (map_state){.last_version = head->version};
    return (map_state){
        .current = {.version = head->version, .checksum = head->checksum, .durable = true},
        .last_version = head->version,
        .file_checksum = head->file_checksum,
        .snapshot_version = head->snapshot_version};
}

/* One thread follows all maps, so a large one that needs its snapshot waits for its next use. */
static bool is_quick_to_follow(const map_version *now, const storage_head *head) {
    const gs_map_def *def = gs_map_describe(now->map);
    return now->version >= head->snapshot_version || def->width * def->height <= QUICK_TILES;
}

bool load_state(store *s, storage_session *session, const storage_head *head, bool wanted,
                map_state *state, problem *p) {
    map_version *now = &state->current;
    state->doubtful = false;
    if (head->version > state->last_version)
        state->last_version = head->version;
    if (!head->exists && !now->durable)
        return true;

    map_state loaded = load_state_of_head(head);
    loaded.last_version = state->last_version;
    bool whole = true;
    if (head->exists) {
        if (load_is_at_head(now, head) && (now->map || !wanted || state->damaged))
            return !wanted || now->map || load_problem_damaged(p, session->name);
        if (wanted || (now->map && is_quick_to_follow(now, head)))
            whole = load_stored(s, session, head, state, &loaded, p);
        if (!whole && !loaded.damaged && p->code != PROBLEM_OUT_OF_MEMORY)
            return false;
    }
    map_version_release(now);
    *state = loaded;
    return whole;
}
