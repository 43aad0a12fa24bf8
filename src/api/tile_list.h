/* Writes tiles as the library visits them. */
#ifndef API_TILE_LIST_H
#define API_TILE_LIST_H

#include "support/json_writer.h"

/* A gs_tile_visitor whose context is a buffer: adds the tile to the open array. */
static inline bool tile_list_add(void *context, gs_tile tile) {
    buffer *out = context;
    json_tile(out, tile);
    return !out->failure;
}

#endif
