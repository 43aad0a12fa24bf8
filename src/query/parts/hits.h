/* Hits and tiles in replies, and the reply that the sweeping queries share. */
#ifndef QUERY_HITS_H
#define QUERY_HITS_H

#include "query/query.h"

#define WORK_OF_A_WRITTEN_TILE 24
#define WORK_OF_A_WRITTEN_POINT 64
#define WORK_OF_A_WRITTEN_HIT 256

// clang-format off
#define SWEEP_MEMBERS                                                                              \
    {"clear", SCHEMA_BOOLEAN, "Whether the way is clear.", false},                                 \
    {"hit", SCHEMA_HIT, "The earliest contact, when blocked.", true},                              \
    {"hits", SCHEMA_ARRAY(SCHEMA_HIT), "With all: every blocking tile on the way, in order.", true}
// clang-format on

extern const reply_member hit_members[];
extern const reply_member sweep_members[];

void hit_write(call *c, const gs_hit *hit);

/* Writes `clear`, and `hit` if the verdict is GS_BLOCKED. */
void hit_write_verdict(call *c, gs_verdict verdict, const gs_hit *hit);

/* A gs_hit_visitor and a gs_tile_visitor, whose context is a call. Each adds to the open list. */
bool hit_write_next(void *context, const gs_hit *hit);
bool tile_write_next(void *context, gs_tile tile);

#endif
