/* What a query's `ignore` comes to: which tiles of its layer are open because of it.
 *
 * Most queries never meet an obstacle, so nothing is done until a tile is asked about that only
 * obstacles block. Then the ids are looked up, once, and each page is worked out once, into a patch
 * of bits. Patches live in this struct, as sweeps may not allocate. Should a query outgrow that
 * room, it works out the further pages a row at a time. */
#ifndef GS_CORE_IGNORED_H
#define GS_CORE_IGNORED_H

#include <gridsweep/edit.h>
#include <gridsweep/sweep.h>

#include "core/map/map.h"

enum {
    GS_MAX_ALSO_IGNORED = 2, /* that always fit beside a filter's */
    GS_IGNORED_ID_WORK = 20, /* counted whether or not the id comes to be looked up */
    GS_PAGE_FOLD = 16,
    GS_MAX_PATCHES = 64,
    GS_PATCH_WORDS = 320
};

/* Rows `top` to `top + height - 1` of a page are in the words from `first_word` on. */
typedef struct gs_patch {
    uint8_t column, row, top, height;
    uint16_t first_word;
} gs_patch;

/* Only the first four members need a value at the start. */
typedef struct gs_ignored {
    int listed_count; /* the filter's, which come first; -1 until they are looked up */
    int count;
    int patch_count, word_count;
    uint16_t pages[GS_PAGE_FOLD]; /* where the obstacles reach, folded: bit column of word row */
    const gs_obstacle *obstacles[GS_MAX_IGNORED + GS_MAX_ALSO_IGNORED];
    gs_patch patches[GS_MAX_PATCHES];
    uint64_t words[GS_PATCH_WORDS];
} gs_ignored;

static inline void gs_ignored_init(gs_ignored *ignored) {
    ignored->listed_count = -1;
    ignored->count = ignored->patch_count = ignored->word_count = 0;
}

#endif
