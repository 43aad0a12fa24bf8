/* What the parts of the PostgreSQL storage share. */
#ifndef STORE_BACKEND_POSTGRES_H
#define STORE_BACKEND_POSTGRES_H

#include "store/backend/postgres_pool.h"
#include "store/backend/storage.h"

#define LOCK_CLASS "1735620464" /* "gswp" */
#define HEAD_COLUMNS "present, version, checksum, snapshot_version, file_checksum"
#define READ_HEAD                                                                                  \
    "SELECT " HEAD_COLUMNS ", ceiling FROM gridsweep_meta LEFT JOIN gridsweep_maps ON name = $1"

/* The first release uses this one channel for all schemas. Later ones tell it of their writes
 * there, as node 0, and each other on a channel of the schema's own. */
#define FIRST_RELEASE_CHANNEL "gridsweep"
#define CHANNEL_SIZE 64

typedef struct postgres_storage {
    storage interface;
    char *url;
    link_pool pool;
    buffer preparation; /* the pool's */
    uint64_t node;      /* random: tells this daemon's notifications and claims from others' */
    _Atomic uint64_t last_write_id;
    char changes_channel[CHANNEL_SIZE], claims_channel[CHANNEL_SIZE];

    /* postgres_watch.c */
    atomic_bool down;   /* as the watcher last saw it; if silent too, sessions fail at once */
    atomic_bool unsure; /* a commit of this daemon's may have taken place unseen */
    PGconn *changes_link;
    double ping_due;
    pthread_mutex_t prunings_mutex;
    buffer prunings;

    /* postgres_claims.c */
    PGconn *claims_link;
    _Atomic double clock_offset; /* the server's clock less clock_seconds */
} postgres_storage;

/* From a row that starts with HEAD_COLUMNS. */
storage_head postgres_head(const PGresult *rows, int row);

/* postgres_schema.c: creates or migrates the tables, and names the channels. */
bool postgres_prepare_schema(postgres_storage *s, problem *p);

/* postgres_watch.c */
/* Appends statements that tell the other daemons of `head`. */
void postgres_write_notification(const postgres_storage *s, const char *name,
                                 const storage_head *head, buffer *script);
/* Has the records before this snapshot deleted once nobody may ask for their versions. */
void postgres_prune_later(postgres_storage *s, const char *name, uint64_t snapshot_version);
bool postgres_watch(storage *self, double seconds, storage_head_visitor *visit, void *context,
                    bool *missed, problem *p);

/* postgres_claims.c */
extern const char postgres_make_claims[]; /* which the pool's links have as "make_claims" */
extern const storage_claims postgres_claims;

#endif
