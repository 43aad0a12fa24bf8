/* The daemon's fixed limits; those of maps and coordinates are the library's. */
#ifndef SUPPORT_LIMITS_H
#define SUPPORT_LIMITS_H

#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define LIMIT_MAP_BYTES (128 * MIB) /* of an upload, also once decompressed */
#define LIMIT_MAP_VALUES ((size_t)1 << 24)
#define LIMIT_QUERY_BYTES (16 * MIB)
#define LIMIT_QUERY_VALUES ((size_t)1 << 22)
#define LIMIT_REPLY_BYTES (128 * MIB)
#define LIMIT_RAYS ((size_t)1 << 20)
#define LIMIT_MOVES ((size_t)1 << 18)
#define LIMIT_POLYLINE_POINTS ((size_t)1 << 18)
#define LIMIT_BATCH_QUERIES ((size_t)100000)
#define LIMIT_EDITS ((size_t)1 << 20) /* in one list, each listed tile counting as one */
#define LIMIT_PAGE_ITEMS 1000

#endif
