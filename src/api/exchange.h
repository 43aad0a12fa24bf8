/* One request and its reply, with no sockets in sight. The transport fills in the request, calls
 * api_admit and, once it has the body, api_run (api.h).
 *
 * A request starts on the thread of its connection, where nothing may wait or take long. A handler
 * that needs to asks for a lane of workers and returns false; it is then run again there from the
 * top, so it must ask before it changes anything, or heed `has_written`. The pinned map and parsed
 * body are kept. */
#ifndef API_EXCHANGE_H
#define API_EXCHANGE_H

#include <gridsweep/rays.h>

#include "api/field.h"
#include "store/store.h"
#include "support/buffer.h"

#define MEDIA_JSON "application/json"
#define MEDIA_BYTES "application/octet-stream"

/* What all requests share. */
typedef struct service {
    store *store;
    budget *memory;
    gs_simd simd;
    atomic_bool stopping;
    const struct access_rules *access; /* NULL lets everyone in */
    struct metrics *metrics;           /* NULL without a transport */
    size_t most_in_flight;             /* 0 for no limit */
    _Atomic double found_no_room_at;   /* when that limit last refused a request; 0 for never */
    atomic_size_t in_flight;           /* bytes of large bodies and replies */
} service;

typedef enum lane {
    LANE_CONNECTION,
    LANE_WORK,   /* long computations; nothing here waits for the storage */
    LANE_WRITE,  /* writes that may wait for the storage */
    LANE_WAIT,   /* reads that wait for a version or a load, and must not hold writers up */
    LANE_SEARCH, /* path searches, at low priority */
    LANE_COUNT
} lane;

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
    response_header headers[16];
    size_t header_count;
    char version_text[48], etag[ETAG_SIZE], allow[48];
} response;

#define MAX_PARAMETERS 24

typedef struct exchange {
    service *service;
    request request;
    response response;
    problem problem;

    const struct route *route;
    const struct query *query; /* if the route is a query's */
    const char *map_name;      /* if the path has one */
    parameter parameters[MAX_PARAMETERS];
    size_t parameter_count;
    uint64_t min_version;

    lane lane, wanted_lane;
    uint64_t work, foreground_work;
    uint64_t rays;    /* answered in bulk; for metrics */
    size_t in_flight; /* its share of the service's */
    bool read_only, has_written;
    map_version pinned; /* the version that the reply is about */
    json_document json;
    bool body_is_decoded;
    char reply_storage[768]; /* most replies need no allocation */
} exchange;

void exchange_init(exchange *x, service *s);
void exchange_free(exchange *x);

/* `name` and `value` must last as long as the exchange, and never hold a user's text. */
void exchange_add_header(exchange *x, const char *name, const char *value);

/* Each of the rest returns false if the handler must return false: either it has set the problem,
 * or the request has to move to another lane. */

/* Any worker will do for LANE_WORK. */
bool exchange_on_lane(exchange *x, lane wanted);

/* Call before work that may touch `tiles` tiles: refuses past the request's limit, and moves to a
 * worker once the total would delay other connections. */
bool exchange_spend(exchange *x, uint64_t tiles);
/* The same for work that the skip table all but always cuts to a small part of `tiles`. */
bool exchange_spend_skipping(exchange *x, uint64_t tiles);

/* Pins the map `name` in `x->pinned`. */
bool exchange_pin(exchange *x, const char *name);
/* Pins the map of the path, and checks If-Match. */
bool exchange_pin_to_read(exchange *x);
/* Writes the map of the path, from a worker; `x->pinned` becomes the result. */
bool exchange_write(exchange *x, map_write *write);
/* After a pin: whether If-None-Match names the map. If so the reply is 304 and needs no body.
 * A body that is written all the same gives Content-Length, and is not sent. */
bool exchange_not_modified(exchange *x);

/* Undoes any Content-Encoding, and puts a NUL after the body. */
bool exchange_read_body(exchange *x);
/* Parses the body into `x->json`. */
bool exchange_read_json(exchange *x);
/* Binds the query string to the route's fields, against the pinned map if there is one. */
bool exchange_bind(exchange *x, void *input);

/* Whether a Content-Type or Accept header, which may be NULL, has `media_type` first. */
bool media_type_is(const char *header, const char *media_type);

#endif
