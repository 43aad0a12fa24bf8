/* One viewer's surroundings while its field of view is worked out, as planes of one bit a tile.
 *
 * The passes here know nothing of corner rules. They settle the tiles whose line touches no corner
 * that matters, and mark the rest `unsure`; fov.c asks the exact trace about those. That is why a
 * field of view cannot disagree with a line of sight. */
#ifndef GS_CORE_SCENE_H
#define GS_CORE_SCENE_H

#include <gridsweep/sight.h>

#include "core/sweep/view.h"

#define GS_WORD_BITS 64

/* A game's ranges fit one word a row. Passes take `words` as an argument and are inlined twice,
 * so that the code for that case has no loop within a row. */
#define GS_SPECIALIZED __attribute__((always_inline)) static inline

/* Columns or rows from `first` to `last`; none if last < first. */
typedef struct gs_span {
    int32_t first, last;
} gs_span;

/* The lines from the eye that have entered no wall before `row`. See shadows.c. */
typedef struct gs_beam {
    int64_t low, high;
    int32_t row, column; /* the gaps before `column` in that row are done */
} gs_beam;

/* Tiles and points are counted from the corner of `window`. */
typedef struct gs_scene {
    gs_rect window; /* holds the tiles in range, and those that the eye touches */
    gs_point eye;
    int32_t words; /* in one row of a plane; a row has at least one bit to spare */
    uint64_t *walls, *in_range;
    uint64_t *wanted; /* the tiles whose answer matters; for others `seen` may be 0 in error */
    uint64_t *seen, *unsure;
    uint64_t *spare;  /* for use within one pass */
    int32_t *tops;    /* a row-major array, for heights */
    gs_beam *waiting; /* has room for one a row */
    gs_meter *meter;  /* a pass that it stops returns early */
} gs_scene;

/* The bytes that gs_scene_lay_out needs. */
size_t gs_scene_size(gs_rect window, bool uses_heights);
/* Puts the planes in `memory`. They hold anything as yet. */
void gs_scene_lay_out(gs_scene *scene, void *memory, gs_rect window, gs_point eye, gs_meter *meter);

/* Cuts off the rows beyond the last wanted one on each side of the eye. Some tile is wanted, and
 * only `walls` and `wanted` are filled. */
void gs_scene_trim(gs_scene *scene);

/* `bounds` are the viewer's. */
void gs_scene_load_range(gs_scene *scene, const gs_map *map, double range, gs_rect bounds);
/* The view's start is the eye. */
void gs_scene_load_walls(gs_scene *scene, const gs_view *view);
void gs_scene_load_tops(gs_scene *scene, const gs_view *view);

/* Takes out of `wanted` the walls that no open tile could show, for an eye that is not on a solid
 * point. Returns whether any tile is left. */
bool gs_scene_drop_buried_walls(gs_scene *scene);
/* Adds to `wanted` the open tiles in range that could show a wanted wall. */
void gs_scene_surround_wanted_walls(gs_scene *scene);

/* Adds to `seen` and `unsure` by the walls alone, for an eye that is not on a solid point. If
 * `wants_little`, it first finds in which directions the wanted tiles lie. */
void gs_scene_cast_shadows(gs_scene *scene, bool wants_little);

/* Takes what high ground hides out of `seen`, for an eye at height `z` that touches no higher tile
 * and looks for things `lift` above the ground. */
void gs_scene_hide_behind_cliffs(gs_scene *scene, int64_t z, int32_t lift);

/* Adds to `seen`, which holds open tiles only, the walls in range that those show. */
void gs_scene_add_facing_walls(gs_scene *scene);

/* The one, two or four tiles that a point is in or on. */
static inline gs_rect gs_tiles_touching(gs_point point) {
    gs_tile low = gs_tile_holding((gs_point){point.x - 1, point.y - 1});
    gs_tile high = gs_tile_holding(point);
    return (gs_rect){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
}

/* The columns or rows whose centre is at most `reach` steps from `at`. */
static inline gs_span gs_centres_within(int64_t at, int64_t reach) {
    const int64_t middle = at - GS_ONE / 2;
    return (gs_span){(int32_t)((middle - reach + GS_FRACTION_MASK) >> GS_FRACTION_BITS),
                     (int32_t)((middle + reach) >> GS_FRACTION_BITS)};
}

static inline int32_t gs_scene_word_count(const gs_scene *scene) {
    return scene->words * scene->window.height;
}

static inline uint64_t gs_bit(int32_t x) {
    return (uint64_t)1 << (uint32_t)x % GS_WORD_BITS;
}

static inline uint64_t *gs_scene_word(const gs_scene *scene, uint64_t *plane, int32_t x,
                                      int32_t y) {
    return plane + y * scene->words + (uint32_t)x / GS_WORD_BITS;
}

static inline gs_span gs_span_within(gs_span span, int32_t first, int32_t last) {
    return (gs_span){gs_max(span.first, first), gs_min(span.last, last)};
}

/* The bits of any span that fall in a row's word number `word`. */
static inline uint64_t gs_span_in_word(gs_span span, int32_t word) {
    span = gs_span_within(span, word * GS_WORD_BITS, (word + 1) * GS_WORD_BITS - 1);
    return span.last < span.first ? 0 : 2 * gs_bit(span.last) - gs_bit(span.first);
}

/* The same, for a span with `first` and `last + 1` both from 0 to 63. */
static inline uint64_t gs_short_span(gs_span span) {
    return -gs_bit(span.first) & (gs_bit(span.last + 1) - 1);
}

/* The span's `first` and `last + 1` are both from 0 to the window's width. */
GS_SPECIALIZED void gs_row_fill(uint64_t *row, gs_span span, int32_t words) {
    if (words == 1) {
        *row |= gs_short_span(span);
        return;
    }
    if (span.last < span.first)
        return;
    uint32_t word = (uint32_t)span.first / GS_WORD_BITS, last = (uint32_t)span.last / GS_WORD_BITS;
    uint64_t bits = -gs_bit(span.first);
    for (; word < last; word++, bits = UINT64_MAX)
        row[word] |= bits;
    row[word] |= bits & (2 * gs_bit(span.last) - 1);
}

#endif
