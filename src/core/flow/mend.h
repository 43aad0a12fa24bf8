/* Brings a wave up to date with an edit, at the cost of the prices that the edit changes. */
#ifndef GS_CORE_MEND_H
#define GS_CORE_MEND_H

#include "core/flow/wave.h"

#define GS_MOST_CHANGED_BLOCKS 256

/* The blocks of a wave whose ground an edit has changed. */
typedef struct gs_changes {
    gs_price first; /* no way that is cheaper meets one; GS_NO_PRICE if there are none */
    size_t count;   /* which may be more than are listed */
    gs_tile places[GS_MOST_CHANGED_BLOCKS];
} gs_changes;

/* `wave` was spread on `before`, which is like `after`. */
void gs_changes_find(gs_changes *changes, const gs_wave *wave, const gs_graph *before,
                     const gs_graph *after, gs_meter *meter);

/* Fills the spreader's wave, which is empty and no narrower, with as much of `from` as is known to
 * be still true, and queues the blocks where it must spread again. Its seeds must then be planted.
 * False if out of memory or stopped. */
bool gs_wave_mend(gs_spreader *spreader, const gs_wave *from, bool from_has_moves,
                  const gs_changes *changes);

#endif
