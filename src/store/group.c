#include "store/group.h"

#include "store/load.h"
#include "store/record.h"
#include "support/clock.h"
#include "support/log.h"

/* A log is compacted once replaying it would take longer than loading the map, or than this many
 * tiles on a small one: about a thousand small edits. */
#define LEAST_COST_TO_COMPACT ((uint64_t)1 << 22)

typedef struct task {
    combined_task link;
    map_write *write; /* NULL to refresh */
    snapshot *pinned;
    problem *problem;
    bool succeeded;
    bool logged; /* its edits are to be appended to the log */
} task;

typedef struct group {
    store *store;
    slot *slot;
    task *tasks;
    storage_session session;
    bool in_session;
    map_state state;
    problem unavailable; /* why the stored map is not in memory, or the storage not at hand */
    bool storage_failed;
    uint64_t retired; /* the last version of a stored map that the group has ended */
    uint64_t ceiling; /* of the versions that other daemons' maps of this name may have */
    bool needs_snapshot;
} group;

static task *after(const task *t) {
    return (task *)t->link.next;
}

bool group_problem_no_map(problem *p, const char *name) {
    return problem_set(p, PROBLEM_NO_SUCH_MAP, "there is no map '%s'; GET /v1/maps lists them",
                       name);
}

static bool fail_unavailable(const group *g, problem *p) {
    *p = g->unavailable;
    return false;
}

static void open_session(group *g) {
    store *s = g->store;
    const snapshot *now = &g->state.current;
    bool writes = false, stores = false, refreshes = false, wanted = false;
    for (task *t = g->tasks; t; t = after(t)) {
        writes |= t->write != NULL;
        stores |= t->write && t->write->durable;
        refreshes |= t->write == NULL;
        wanted |= t->pinned || (t->write && t->write->kind == WRITE_EDIT);
    }
    /* Another daemon may have stored a name that is unknown here. */
    bool uncertain = g->state.doubtful || (store_is_shared(s) && !now->version);
    if (!s->database || !(now->durable || stores || refreshes || uncertain))
        return;

    bool level = !store_is_shared(s) && now->map && !g->state.doubtful;
    storage_head head = {0};
    g->session.name = g->slot->name;
    g->in_session =
        s->database->begin(s->database, &g->session, writes, level ? NULL : &head, &g->unavailable);
    bool loaded = g->in_session &&
                  (level || load_state(s, &g->session, &head, wanted, &g->state, &g->unavailable));
    g->ceiling = head.ceiling;
    g->storage_failed = !loaded && g->unavailable.code != PROBLEM_DAMAGED_MAP &&
                        g->unavailable.code != PROBLEM_OUT_OF_MEMORY;
}

static void retire(group *g) {
    if (g->state.current.durable)
        g->retired = g->state.current.version;
    snapshot_release(&g->state.current);
    g->state = (map_state){.last_version = g->state.last_version};
}

static bool apply_put(group *g, map_write *w, problem *p) {
    store *s = g->store;
    if (w->durable && !s->database)
        return problem_in_field(p, PROBLEM_NO_STORAGE, "durable",
                                "this daemon stores nothing; start it with --data-dir");
    attachment *attached_to = attachment_create(&s->memory->maps, w->template_attachment);
    if (!attached_to)
        return problem_out_of_memory(p);

    w->outcome = g->state.current.version ? WRITE_CHANGED : WRITE_CREATED;
    retire(g);
    pthread_mutex_lock(&s->mutex);
    uint64_t floor = s->floor > g->ceiling ? s->floor : g->ceiling;
    pthread_mutex_unlock(&s->mutex);
    if (w->outcome == WRITE_CREATED && floor > g->state.last_version)
        g->state.last_version = floor;
    g->state.current = (snapshot){.version = ++g->state.last_version,
                                  .checksum = gs_map_checksum(w->map),
                                  .map = gs_map_retain(w->map),
                                  .attachment = attached_to,
                                  .durable = w->durable,
                                  .ttl = w->ttl};
    g->state.file_checksum = w->kind == WRITE_OFFER ? g->state.current.checksum : 0;
    g->needs_snapshot = true;
    return true;
}

static bool apply_offer(group *g, map_write *w, problem *p) {
    const map_state *state = &g->state;
    uint64_t offered = gs_map_checksum(w->map);
    if (!state->current.version)
        return apply_put(g, w, p);
    if (offered == state->file_checksum || offered == state->current.checksum)
        w->outcome = WRITE_NEEDLESS;
    else if (state->current.checksum != state->file_checksum)
        w->outcome = WRITE_DECLINED;
    else
        return apply_put(g, w, p);
    return true;
}

static bool same_layers(const gs_map *a, const gs_map *b) {
    const gs_map_def *def = gs_map_describe(a);
    for (int i = 0; i < def->layer_count; i++)
        if (gs_map_find_layer(b, def->layer_names[i]) != i)
            return false;
    return true;
}

static bool apply_edit(group *g, task *t) {
    map_write *w = t->write;
    snapshot *now = &g->state.current;
    if (!now->map)
        return fail_unavailable(g, t->problem);
    if (!same_layers(w->map, now->map))
        return problem_set(t->problem, PROBLEM_NOT_READY,
                           "the map was just replaced by one with other layers; send this again");
    const gs_map *edited;
    gs_status status = gs_map_edit(now->map, w->edits, w->edit_count, &edited, &w->failed_edit);
    if (status == GS_ERROR_MEMORY)
        return problem_out_of_memory(t->problem);
    if (status != GS_OK)
        return problem_set(t->problem, PROBLEM_INVALID_FIELD, "%s", gs_status_text(status));

    gs_map_release(now->map);
    now->map = edited;
    now->checksum = gs_map_checksum(edited);
    g->state.last_version = ++now->version;
    g->state.replay_cost += record_replay_cost(w->edits, w->edit_count);
    t->logged = true;
    return true;
}

static bool apply_write(group *g, task *t) {
    map_write *w = t->write;
    const snapshot *now = &g->state.current;
    if (g->storage_failed && (now->durable || w->durable || g->state.doubtful))
        return fail_unavailable(g, t->problem);
    if (!now->version && (w->kind == WRITE_EDIT || w->kind == WRITE_DELETE))
        return group_problem_no_map(t->problem, g->slot->name);
    if (!snapshot_check(now, w->condition, t->problem))
        return false;
    switch (w->kind) {
    case WRITE_PUT:
        return apply_put(g, w, t->problem);
    case WRITE_OFFER:
        return apply_offer(g, w, t->problem);
    case WRITE_EDIT:
        return apply_edit(g, t);
    case WRITE_DELETE:
        retire(g);
    }
    return true;
}

/* Runs before the group's writes, so that it shows nothing that is not stored yet. */
static bool apply_refresh(const group *g, task *t) {
    const snapshot *now = &g->state.current;
    if (t->pinned ? now->version && !now->map : g->storage_failed)
        return fail_unavailable(g, t->problem);
    if (t->pinned)
        *t->pinned = snapshot_copy(now);
    return true;
}

static bool log_is_long(const map_state *state) {
    const gs_map_def *def = gs_map_describe(state->current.map);
    return state->replay_cost > LEAST_COST_TO_COMPACT &&
           state->replay_cost > (uint64_t)def->width * (uint64_t)def->height;
}

static void encode_records(group *g, record_list *list) {
    map_state *state = &g->state;
    if (g->needs_snapshot || log_is_long(state)) {
        record_write_map(&list->bytes, state->current.map);
        if (!list->bytes.failure || g->needs_snapshot) {
            record_list_note(list, state->current.version);
            state->snapshot_version = state->current.version;
            state->replay_cost = 0;
            return;
        }
        buffer_free(&list->bytes); /* Compaction can wait for memory. */
    }
    for (task *t = g->tasks; t; t = after(t)) {
        if (t->logged) {
            record_write_edits(&list->bytes, t->write->edits, t->write->edit_count);
            record_list_note(list, t->write->result.version);
        }
    }
}

static bool commit(group *g, problem *p) {
    const map_state *state = &g->state;
    storage *database = g->store->database;
    buffer empty = {.allocator = &g->store->memory->requests};
    record_list list = {empty, empty, 0};
    storage_change change = {.head.version = g->retired};
    if (state->current.durable) {
        encode_records(g, &list);
        change.head = (storage_head){true,
                                     state->current.version,
                                     state->current.checksum,
                                     state->snapshot_version,
                                     state->file_checksum,
                                     0};
    }
    bool stored = record_list_attach(&list, &change, p) &&
                  database->commit(database, &g->session, &change, p);
    if (!stored)
        log_error("cannot store map '%s': %s", g->slot->name, p->detail);
    record_list_free(&list);
    return stored;
}

/* Later writes were judged on earlier ones that did not happen, so all fail alike. */
static void undo(group *g, const map_state *before, const problem *cause) {
    for (task *t = g->tasks; t; t = after(t)) {
        if (!t->write)
            continue;
        snapshot_release(&t->write->result);
        t->write->result = snapshot_copy(&before->current);
        *t->problem = *cause;
        t->succeeded = false;
    }
    snapshot_release(&g->state.current);
    g->state = *before;
    g->state.current = snapshot_copy(&before->current);
    g->state.doubtful = cause->code != PROBLEM_OUT_OF_MEMORY;
}

static void run_group(void *context, combined_task *tasks) {
    group *g = context;
    g->tasks = (task *)tasks;
    g->state = g->slot->state;
    g->state.current = snapshot_copy(&g->state.current);
    open_session(g);
    map_state before = g->state;
    before.current = snapshot_copy(&before.current);

    for (task *t = g->tasks; t; t = after(t)) {
        if (!t->write)
            t->succeeded = apply_refresh(g, t);
    }
    for (task *t = g->tasks; t; t = after(t)) {
        if (!t->write)
            continue;
        t->succeeded = apply_write(g, t);
        t->write->result = snapshot_copy(&g->state.current);
    }

    const snapshot *now = &g->state.current;
    problem cause;
    if ((g->retired || (now->durable && now->version != before.current.version)) &&
        !commit(g, &cause))
        undo(g, &before, &cause);
    if (g->in_session)
        g->store->database->end(g->store->database, &g->session);
    catalog_publish(g->store, g->slot, &g->state);
    snapshot_release(&before.current);
}

static bool run_task(store *s, const char *name, task *t) {
    group g = {.store = s, .slot = catalog_enter(s, name)};
    if (!g.slot)
        return problem_out_of_memory(t->problem);
    combiner_run(&g.slot->tasks, &t->link, run_group, &g);
    if (t->write || t->pinned) {
        pthread_mutex_lock(&s->mutex);
        g.slot->last_used = clock_seconds();
        pthread_mutex_unlock(&s->mutex);
    }
    catalog_leave(s, g.slot);
    return t->succeeded;
}

bool store_write(store *s, const char *name, map_write *write, problem *p) {
    write->result = (snapshot){0};
    write->outcome = WRITE_CHANGED;
    return run_task(s, name, &(task){.write = write, .problem = p});
}

bool group_refresh(store *s, const char *name, snapshot *pinned, problem *p) {
    return run_task(s, name, &(task){.pinned = pinned, .problem = p});
}
