/* One request and its reply, with no sockets in sight. The transport fills in the request and calls
 * the functions of api.h.
 *
 * A request starts on the thread of its connection, where nothing may wait or take long. When it
 * needs to, it moves to a pool of workers and goes on there: the pinned map, the decoded body, a
 * batch's edits and its finished queries are all kept. */
#ifndef API_EXCHANGE_H
#define API_EXCHANGE_H

#include "codec/codec.h"
#include "query/batch.h"
#include "store/store.h"

#define MEDIA_JSON "application/json"
#define MEDIA_CBOR "application/cbor"
#define MEDIA_BYTES "application/octet-stream"

/* Why a request's work was stopped. */
typedef enum interruption {
    INTERRUPTION_NONE,
    INTERRUPTION_NEEDS_A_WORKER,
    INTERRUPTION_CLIENT_LEFT,
    INTERRUPTION_TIMEOUT,
    INTERRUPTION_SHUTDOWN,
    INTERRUPTION_TOO_MANY_LONG
} interruption;

struct exchange;

/* The transport's say over a request that is on a worker: whether it is still wanted. A long
 * request also waits here for its turn. */
typedef interruption supervisor(struct exchange *x, bool will_be_long);

/* What all requests share. */
typedef struct service {
    store *store;
    budget *memory;
    gs_simd simd;
    atomic_bool stopping;
    const struct access_rules *access; /* NULL lets everyone in */
    struct metrics *metrics;           /* NULL without a transport */
    supervisor *supervise;             /* likewise */
    void (*give_way)(void *exchange);  /* likewise: makes a request that is waiting a long one */
    uint64_t most_work;                /* of one request */
    size_t most_in_flight;             /* 0 for no limit */
    _Atomic double found_no_room_at;   /* when that limit last refused a request; 0 for never */
    atomic_size_t in_flight;           /* bytes of large bodies and replies */
} service;

typedef enum pool {
    POOL_NONE,   /* the connection's thread */
    POOL_WORK,   /* computing; nothing here waits for the storage */
    POOL_WRITE,  /* writes that may wait for the storage */
    POOL_WAIT,   /* reads that wait for the storage, and must not hold writers up */
    POOL_SEARCH, /* single searches, at low priority */
    POOL_COUNT
} pool;

/* How a handler, or any step of one, ends. */
typedef enum outcome {
    OUTCOME_DONE,
    OUTCOME_REFUSED, /* `problem` says why */
    OUTCOME_MOVE,    /* to `wanted_pool`, where it goes on */
    OUTCOME_PARK     /* until the store has `wanted_version`; `problem` is for if it never does */
} outcome;

/* The transport owns the strings. An absent header is NULL. */
typedef struct request {
    const char *method;
    char *target; /* path and query string as sent; taken apart in place */
    const char *content_type, *accept;
    const char *authorization, *host, *origin, *fetch_site, *fetch_mode;
    bool is_gzipped;
    precondition condition;
    buffer body; /* api_admit sets its limit */
} request;

typedef struct response_header {
    const char *name, *value;
} response_header;

typedef struct response {
    unsigned status;
    const char *content_type;
    buffer body;
    double not_before; /* if not 0, the transport holds the reply until clock_seconds is there */
    response_header headers[16];
    size_t header_count;
    char version_text[48], etag[ETAG_SIZE], allow[48];
} response;

#define MAX_PARAMETERS 32

typedef struct exchange {
    service *service;
    request request;
    response response;
    problem problem;

    const struct route *route;
    const query *query;     /* if the route is a query's */
    const char *map_name;   /* if the path has one */
    input_value parameters; /* the query string, as an object of untyped members */
    wanted_version wanted_version;

    pool pool, wanted_pool;
    interruption interruption;
    double paced_since; /* see pace.c */
    size_t in_flight;   /* its share of the service's */
    bool read_only, has_written, body_is_plain;
    map_version pinned; /* the version that the reply is about */
    decoded body;
    call call;
    batch batch;
    /* What a dry run has made, and the call then runs on. */
    const gs_map *trial_map;
    cache_owner *trial_derived;

    /* The rest is not cleared. */
    char reply_storage[768]; /* most replies need no allocation */
    input_value parameter_storage[MAX_PARAMETERS];
} exchange;

void exchange_init(exchange *x, service *s);
/* Lets go of all but the reply. */
void exchange_release_input(exchange *x);
void exchange_free(exchange *x);

/* `name` and `text` must last as long as the exchange, and never hold a user's text. */
void exchange_add_header(exchange *x, const char *name, const char *text);

static inline outcome done_if(bool succeeded) {
    return succeeded ? OUTCOME_DONE : OUTCOME_REFUSED;
}

/* OUTCOME_DONE if the request is there already. Any worker will do for POOL_WORK. */
outcome exchange_move_to(exchange *x, pool wanted);

/* Pins the map of the path in `x->pinned`, unless it is pinned. */
outcome exchange_pin(exchange *x);
/* Takes over `s` in place of the pinned version. */
void exchange_replace_pin(exchange *x, map_version s);
/* After a pin: checks If-Match, as a read does. */
bool exchange_check_match(exchange *x);
/* After a pin: whether If-None-Match names the map. If so the reply is 304 and needs no body.
 * A body that is written all the same gives Content-Length, and is not sent. */
bool exchange_not_modified(exchange *x);
/* Writes the map of the path, and pins the result. On a connection's thread it only tries an edit,
 * as store_try_edit does. */
bool exchange_write(exchange *x, map_write *write);

/* Binds the query string to the route's fields, against the pinned map if there is one. */
bool exchange_bind(exchange *x, void *input);

#endif
