/* The stored form of a map and of a list of edits. docs/storage.md gives the layout. */
#ifndef STORE_RECORD_H
#define STORE_RECORD_H

#include <gridsweep/edit.h>

#include "support/buffer.h"

/* Whether they use anything that the first format cannot hold, and the first release not read. */
bool record_map_needs_later_format(const gs_map *map);
bool record_edits_need_later_format(const gs_edit *edits, size_t count);

/* Each appends one record, in the first format that can hold it; a failure shows in `out`. */
void record_write_map(buffer *out, const gs_map *map);
void record_write_edits(buffer *out, const gs_edit *edits, size_t count);

bool record_is_snapshot(const void *bytes, size_t length);

/* Each returns a map that the caller releases, or NULL with PROBLEM_DAMAGED_MAP,
 * PROBLEM_NEWER_FORMAT or PROBLEM_OUT_OF_MEMORY. */
const gs_map *record_read_map(const void *bytes, size_t length, const gs_allocator *maps,
                              const gs_allocator *scratch, problem *p);
/* Adds the edits' record_replay_cost to `*cost`. */
const gs_map *record_apply_edits(const void *bytes, size_t length, const gs_map *map,
                                 const gs_allocator *scratch, uint64_t *cost, problem *p);

/* What replaying the edits costs, in tiles of a snapshot that would load in the same time. */
uint64_t record_replay_cost(const gs_edit *edits, size_t count);

#endif
