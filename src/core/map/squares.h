/* Measures open squares for the skip table, a window of tiles at a time.
 *
 * Rows are cut into aligned chunks of a fixed length, so that the compiler turns each step into a
 * few vector instructions. */
#ifndef GS_CORE_SQUARES_H
#define GS_CORE_SQUARES_H

#include "core/map/skip.h"

enum {
    GS_SQUARE_REACH = GS_SKIP_CAP - 1, /* how far from its tile a square extends */
    GS_CHUNK = 16,
    GS_WINDOW_WIDTH = GS_PAGE_SIDE + GS_CHUNK + 2 * 48, /* 48 is the reach in whole chunks */
    GS_WINDOW_HEIGHT = GS_PAGE_SIDE + 2 * GS_SQUARE_REACH,
    GS_WINDOW_STRIDE = GS_WINDOW_WIDTH + GS_CHUNK /* a row has a chunk to spare */
};

static inline uint8_t gs_min_byte(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

/* Tiles that are read for one horizontal direction. All around them counts as wall. */
typedef struct gs_window {
    gs_rect tiles;
    bool leftward;
    /* How many open tiles follow from each on in that direction, itself included. A row that is
     * like the one before it points to the same bytes. */
    const uint8_t *runs[GS_WINDOW_HEIGHT];
    uint8_t bytes[GS_WINDOW_HEIGHT][GS_WINDOW_STRIDE];
} gs_window;

typedef struct gs_sides {
    uint8_t bytes[(GS_WINDOW_HEIGHT + 3) * GS_WINDOW_STRIDE];
} gs_sides;

/* `tiles` is whole chunks of the layer's pages. */
void gs_window_read(gs_window *window, const gs_layer *layer, gs_rect tiles, bool leftward);

/* Each finds a side, which may pass the cap, for every tile of `area`, which is whole chunks. It
 * returns where in `room` the first is; rows are GS_WINDOW_STRIDE apart. */

/* The sides of the open squares in a window that holds the area. */
const uint8_t *gs_window_squares(const gs_window *window, gs_rect area, bool upward,
                                 gs_sides *room);
/* What they would be if `wall` were the only one. It lies ahead of every row of the area. */
const uint8_t *gs_squares_before(gs_rect wall, gs_rect area, int direction, gs_sides *room);

#endif
