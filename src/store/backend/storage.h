/* What the store needs of a database. For each name it keeps a head, a snapshot and the edits
 * since; snapshots and edits are opaque records (record.h). All functions may be called from any
 * thread, but one daemon has at most one writing session on a name. */
#ifndef STORE_BACKEND_STORAGE_H
#define STORE_BACKEND_STORAGE_H

#include <gridsweep/base.h>

#include <stdatomic.h>

#include "support/buffer.h"

/* How long a replaced version can still be read. */
#define STORAGE_HISTORY_SECONDS 2.0

/* A name that was never stored is all zero. A deleted one keeps only its version. */
typedef struct storage_head {
    bool exists;
    uint64_t version, checksum;
    uint64_t snapshot_version;
    uint64_t file_checksum; /* of the map as last read from a file; 0 for an upload */
    uint64_t ceiling;       /* from `begin` or `peek` on shared storage: see raise_ceiling */
} storage_head;

typedef struct storage_record {
    uint64_t version;
    const void *bytes;
    size_t length;
} storage_record;

/* If the head does not exist or has a snapshot of its own version, that replaces all the name's
 * records; otherwise `records` are edits to append. Shared storage lets the records that a snapshot
 * replaces stay for STORAGE_HISTORY_SECONDS. */
typedef struct storage_change {
    storage_head head;
    const storage_record *records;
    size_t record_count;
} storage_change;

static inline bool storage_change_appends(const storage_change *change) {
    return change->head.exists && change->head.snapshot_version != change->head.version;
}

typedef struct storage storage;

typedef struct storage_session {
    const char *name;
    void *connection; /* the database's own */
} storage_session;

typedef void storage_head_visitor(void *context, const char *name, const storage_head *head);
/* Returns false, with the problem set, to end the reading. */
typedef bool storage_record_visitor(void *context, const storage_record *record, problem *p);

/* A daemon's word that its map of this name is the one in use (store/claims.h). Of two claims to a
 * name, the one with the higher stamp holds. */
typedef struct storage_claim {
    char name[GS_MAX_NAME + 1];
    uint64_t stamp;
    bool lost; /* set by `renew` */
} storage_claim;

typedef void storage_claim_visitor(void *context, const char *name, uint64_t stamp);

typedef struct storage_claims {
    /* The time on a clock that all daemons share. Asks nothing of the storage. */
    uint64_t (*stamp_now)(storage *s);
    /* Takes the name, raising `*stamp` if need be; for no daemon in particular unless `held_here`.
     * Tells how many seconds ago it was last taken from a daemon. Gives up once `silent` is set. */
    bool (*make)(storage *s, const char *name, bool held_here, uint64_t *stamp,
                 double *since_takeover, problem *p);

    /* The rest are for one thread. This visits every name that another daemon took over before the
     * call, unless it sets `*missed`, as it does whenever it has to connect. */
    bool (*hear)(storage *s, storage_claim_visitor *visit, void *context, bool *missed, problem *p);
    /* Only after `hear` has succeeded. `claims` are in order of name. */
    bool (*renew)(storage *s, storage_claim *claims, size_t count, problem *p);
    bool (*drop_abandoned)(storage *s, problem *p);
} storage_claims;

struct storage {
    bool shared;                  /* other daemons write to it too */
    const storage_claims *claims; /* if shared */
    atomic_bool silent;           /* set by the store while shared storage does not answer */

    /* `visit` does not call the storage. */
    bool (*list)(storage *s, bool deleted_too, storage_head_visitor *visit, void *context,
                 problem *p);
    /* Starts a consistent view of `session->name`; `writing` also holds other daemons' writers off.
     * On success, `end` must follow. Unless the storage is shared, `head` may be NULL. */
    bool (*begin)(storage *s, storage_session *session, bool writing, storage_head *head,
                  problem *p);
    /* Shared storage only: the head, with no session. Gives up once `silent` is set. */
    bool (*peek)(storage *s, const char *name, storage_head *head, problem *p);
    /* The records whose version is above `after`, in order. */
    bool (*read)(storage *s, storage_session *session, uint64_t after,
                 storage_record_visitor *visit, void *context, problem *p);
    /* At most once a session. True once the change is on disk. */
    bool (*commit)(storage *s, storage_session *session, const storage_change *change, problem *p);
    void (*end)(storage *s, storage_session *session);
    /* Records that versions up to `ceiling` may be in use, and returns the highest so recorded. */
    bool (*raise_ceiling)(storage *s, uint64_t *ceiling, problem *p);
    /* Shared storage only, and from one thread: waits up to `seconds` and visits each name that
     * other daemons changed. Sets `*missed` if some may have gone unseen, as after a reconnection.
     */
    bool (*watch)(storage *s, double seconds, storage_head_visitor *visit, void *context,
                  bool *missed, problem *p);
    void (*close)(storage *s);
};

/* Creates the folder and database if need be. NULL on failure. */
storage *storage_open_sqlite(const char *directory, problem *p);
/* Creates the tables if need be. NULL on failure; no problem ever quotes `url`. */
storage *storage_open_postgres(const char *url, problem *p);

/* Copies every map with its version, unless `to` has another of that name: then it copies none. It
 * can be run again after an interruption. `*copied` leaves out maps that were there already. */
bool storage_copy(storage *from, storage *to, size_t *copied, problem *p);

bool storage_refuse_schema(problem *p, uint64_t found, uint64_t supported);

typedef struct named_head {
    char name[GS_MAX_NAME + 1];
    storage_head head;
} named_head;

/* A visitor whose context is a buffer, to which it appends a named_head. */
void storage_collect_head(void *context, const char *name, const storage_head *head);

/* Gathers a change's records: append one to `bytes`, note it, and so on; then attach them. */
typedef struct record_list {
    buffer bytes, records;
    size_t noted;
} record_list;

void record_list_note(record_list *list, uint64_t version);
bool record_list_attach(record_list *list, storage_change *change, problem *p);
void record_list_free(record_list *list);

#endif
