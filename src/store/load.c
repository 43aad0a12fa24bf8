#include "store/load.h"

#include "store/record.h"
#include "support/log.h"

#define QUICK_TILES (768 * 768)

typedef struct replay {
    store *store;
    map_version reached; /* its version is that of the last record applied */
    uint64_t cost;
    version_list *replaced; /* NULL if nobody saw the versions on the way */
    uint64_t last;          /* for an old version: the one wanted */
} replay;

static bool missing_record(problem *p, uint64_t version) {
    return problem_set(p, PROBLEM_DAMAGED_MAP, "the record of version %ju is missing",
                       (uintmax_t)version);
}

static bool apply_record(replay *r, const storage_record *record, problem *p) {
    budget *memory = r->store->memory;
    const gs_map *map = r->reached.map;
    const gs_map *next =
        map ? record_apply_edits(record->bytes, record->length, map, &memory->requests, &r->cost, p)
            : record_read_map(record->bytes, record->length, &memory->maps, &memory->requests, p);
    if (!next)
        return false;
    if (r->replaced)
        history_add(r->store, r->replaced, &r->reached);
    gs_map_release(map);
    r->reached.map = next;
    r->reached.version = record->version;
    r->reached.checksum = gs_map_checksum(next);
    return true;
}

static bool replay_record(void *context, const storage_record *record, problem *p) {
    replay *r = context;
    if (record->version != r->reached.version + 1)
        return missing_record(p, r->reached.version + 1);
    return apply_record(r, record, p);
}

static bool attach(store *s, map_version *loaded, problem *p) {
    if (!loaded->derived)
        loaded->derived = cache_owner_create(s->derived);
    return loaded->derived || problem_out_of_memory(p);
}

/* Takes over `r`, which starts at a map in memory or just before the snapshot. */
static bool load_content(replay r, storage_session *session, const storage_head *head,
                         map_state *loaded, problem *p) {
    store *s = r.store;
    bool whole = s->database->read(s->database, session, r.reached.version, replay_record, &r, p);
    if (whole && (!r.reached.map || r.reached.version != head->version))
        whole = missing_record(p, r.reached.version + 1);
    if (whole && r.reached.checksum != head->checksum)
        whole = problem_set(p, PROBLEM_DAMAGED_MAP, "its content does not match its checksum");

    const gs_map *shared;
    if (whole && s->sharing && gs_sharing_add(s->sharing, r.reached.map, &shared) == GS_OK) {
        gs_map_release(r.reached.map);
        r.reached.map = shared;
    }
    if (whole && attach(s, &r.reached, p)) {
        loaded->current = r.reached;
        loaded->replay_cost = r.cost;
        return true;
    }
    map_version_release(&r.reached);
    if (r.replaced)
        history_discard(s, r.replaced);
    return false;
}

bool load_problem(problem *p, problem_code fault, const char *name) {
    if (fault == PROBLEM_NEWER_FORMAT)
        return problem_set(p, fault,
                           "a newer gridsweepd stored map '%s' in a format that this one cannot "
                           "read; upgrade this one, or ask another",
                           name);
    return problem_set(p, fault,
                       "the stored map '%s' is damaged; restore a backup, or replace or delete it",
                       name);
}

static bool load_stored(store *s, storage_session *session, const storage_head *head,
                        const map_state *state, map_state *loaded, version_list *replaced,
                        problem *p) {
    const map_version *now = &state->current;
    bool extends = now->map && now->durable && now->version >= head->snapshot_version &&
                   now->version < head->version;
    if (extends) {
        replay from_memory = {s, map_version_copy(now), state->replay_cost, replaced, 0};
        if (load_content(from_memory, session, head, loaded, p))
            return true;
    }
    /* Edits that do not fit what is in memory may still fit the snapshot, as after a restore. */
    replay from_snapshot = {s, .reached = {.version = head->snapshot_version - 1, .durable = true}};
    if ((!extends || p->code == PROBLEM_DAMAGED_MAP) &&
        load_content(from_snapshot, session, head, loaded, p))
        return true;
    if (p->code != PROBLEM_DAMAGED_MAP && p->code != PROBLEM_NEWER_FORMAT)
        return false;
    log_error("the stored map '%s' %s: %s", session->name,
              p->code == PROBLEM_DAMAGED_MAP ? "is damaged" : "needs a newer gridsweepd",
              p->detail);
    loaded->fault = p->code;
    return load_problem(p, p->code, session->name);
}

/* Records from before the current snapshot may have gaps, and snapshots of their own. */
static bool replay_old_record(void *context, const storage_record *record, problem *p) {
    replay *r = context;
    if (record->version > r->last)
        return true;
    bool snapshot = record_is_snapshot(record->bytes, record->length);
    if (snapshot || record->version != r->reached.version + 1)
        map_version_release(&r->reached);
    return (!snapshot && !r->reached.map) || apply_record(r, record, p);
}

bool load_old_version(store *s, const char *name, uint64_t version, map_version *older,
                      problem *p) {
    storage *database = s->database;
    storage_session session = {.name = name};
    storage_head head;
    *older = (map_version){0};
    if (!database->begin(database, &session, false, &head, p))
        return false;
    replay r = {s, .reached.durable = true, .last = version};
    uint64_t after =
        head.exists && head.snapshot_version <= version ? head.snapshot_version - 1 : 0;
    bool done = database->read(database, &session, after, replay_old_record, &r, p);
    database->end(database, &session);
    if (done && r.reached.map && r.reached.version == version) {
        done = attach(s, &r.reached, p);
        if (done)
            *older = map_version_copy(&r.reached);
    }
    map_version_release(&r.reached);
    if (!done && (p->code == PROBLEM_DAMAGED_MAP || p->code == PROBLEM_NEWER_FORMAT))
        load_problem(p, p->code, name);
    return done;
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
                map_state *state, version_list *replaced, problem *p) {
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
        if (load_is_at_head(now, head) && (now->map || !wanted || state->fault))
            return !wanted || now->map || load_problem(p, state->fault, session->name);
        if (wanted || (now->map && is_quick_to_follow(now, head)))
            whole = load_stored(s, session, head, state, &loaded, replaced, p);
        if (!whole && !load_failed_for_the_map(p))
            return false;
        if (TAILQ_EMPTY(replaced) && head->version > now->version) {
            history_add(s, replaced, now);
            history_add_skipped(s, replaced, now->version + 1, head->version - 1);
        }
    }
    map_version_release(now);
    *state = loaded;
    return whole;
}
