/* One version of a named map, and how requests name it. */
#ifndef STORE_MAP_VERSION_H
#define STORE_MAP_VERSION_H

#include <gridsweep/map.h>

#include "cache/cache.h"
#include "support/problem.h"

/* A value that holds a reference to `map` and `derived`. Zero is "no such map". */
typedef struct map_version {
    uint64_t version, checksum;
    const gs_map *map; /* NULL for a stored map that is not in memory */
    cache_owner *derived;
    bool durable;
    double ttl; /* idle seconds; 0 for none */
} map_version;

map_version map_version_copy(const map_version *s);
/* Drops the references, and keeps the other members. */
void map_version_release(map_version *s);

#define CHECKSUM_TEXT_SIZE 17
#define ETAG_SIZE 64
void map_version_checksum_text(const map_version *s, char text[CHECKSUM_TEXT_SIZE]);
/* With the checksum in it, a tag names one state even where versions start again. */
void map_version_etag(const map_version *s, char etag[ETAG_SIZE]);

/* The values of the two HTTP headers; NULL if absent. */
typedef struct precondition {
    const char *if_match, *if_none_match;
} precondition;

/* Whether a header's list of tags, or its "*", names `s`. */
bool map_version_matches(const map_version *s, const char *tags, bool weak_too);
bool map_version_check(const map_version *s, precondition condition, problem *p);

#endif
