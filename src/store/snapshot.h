/* One version of a named map, and how requests name it. */
#ifndef STORE_SNAPSHOT_H
#define STORE_SNAPSHOT_H

#include <gridsweep/map.h>

#include "store/attachment.h"
#include "support/problem.h"

/* A value that holds a reference to `map` and `attachment`. Zero is "no such map". */
typedef struct snapshot {
    uint64_t version, checksum;
    const gs_map *map; /* NULL for a stored map that is not in memory */
    attachment *attachment;
    bool durable;
    double ttl; /* idle seconds; 0 for none */
} snapshot;

snapshot snapshot_copy(const snapshot *s);
/* Drops the references, and keeps the other members. */
void snapshot_release(snapshot *s);

#define CHECKSUM_TEXT_SIZE 17
#define ETAG_SIZE 64
void snapshot_checksum_text(const snapshot *s, char text[CHECKSUM_TEXT_SIZE]);
/* With the checksum in it, a tag names one state even where versions start again. */
void snapshot_etag(const snapshot *s, char etag[ETAG_SIZE]);

/* The values of the two HTTP headers; NULL if absent. */
typedef struct precondition {
    const char *if_match, *if_none_match;
} precondition;

/* Whether a header's list of tags, or its "*", names `s`. */
bool snapshot_matches(const snapshot *s, const char *tags, bool weak_too);
bool snapshot_check(const snapshot *s, precondition condition, problem *p);

#endif
