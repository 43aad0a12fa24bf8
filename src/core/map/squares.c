/* Squares are found row by row, starting from the far side. A tile has an open square of side n if
 * its own row is open for n tiles and the two tiles beyond it in the next row have squares of
 * n - 1. No tile depends on another of its own row. */
#include "core/map/squares.h"

#include <string.h>

enum {
    ROW_WORDS = GS_WINDOW_WIDTH / 64 + 1
};

/* With ones to the right of the window. */
typedef uint64_t wall_row[ROW_WORDS];

static void read_walls(const gs_layer *layer, gs_rect tiles, wall_row *walls) {
    for (int32_t word = 0; word < ROW_WORDS; word++) {
        int32_t width = gs_min(tiles.width - word * 64, 64);
        uint64_t beyond = width > 0 ? ~gs_span_bits(0, width) : UINT64_MAX;
        for (int32_t row = 0; row < tiles.height; row++)
            walls[row][word] = beyond;
    }
    for (gs_parts p = gs_parts_of(tiles); gs_parts_next(&p);) {
        const uint64_t *from =
            &gs_layer_page_at(layer, p.part.x, p.part.y)->rows[p.part.y & GS_PAGE_MASK];
        wall_row *to = &walls[p.part.y - tiles.y];
        int32_t word = (p.part.x - tiles.x) / 64, shift = (p.part.x - tiles.x) % 64;
        for (int32_t y = 0; y < p.part.height; y++)
            to[y][word] |= from[y] >> (p.part.x & GS_PAGE_MASK) << shift;
        for (int32_t y = 0; shift + p.part.width > 64 && y < p.part.height; y++)
            to[y][word + 1] |= from[y] >> (64 - shift);
    }
}

/* May write up to a chunk too much. */
static void copy_chunks(uint8_t *to, const uint8_t *from, int32_t count) {
    memcpy(to, from, GS_CHUNK);
    for (int32_t i = GS_CHUNK; i < count; i += GS_CHUNK)
        memcpy(&to[i], &from[i], GS_CHUNK);
}

/* Writes the stretches of wall and of open ground from left to right. `ramp` has the runs of the
 * widest stretch of open ground. */
static void measure_row(const gs_window *w, const uint64_t *walls, const uint8_t *ramp,
                        uint8_t *runs) {
    static const uint8_t zeros[GS_WINDOW_STRIDE] = {0};
    bool in_wall = true;
    int32_t first = 0;
    for (int32_t word = 0; word < ROW_WORDS; word++) {
        uint64_t edges = walls[word] ^ (walls[word] << 1 | in_wall);
        for (; edges; edges &= edges - 1, in_wall = !in_wall) {
            int32_t length = word * 64 + __builtin_ctzll(edges) - first;
            const uint8_t *open = w->leftward ? ramp : &ramp[GS_WINDOW_WIDTH - length];
            copy_chunks(&runs[first], in_wall ? zeros : open, length);
            first += length;
        }
    }
    copy_chunks(&runs[first], zeros, w->tiles.width - first);
}

void gs_window_read(gs_window *w, const gs_layer *layer, gs_rect tiles, bool leftward) {
    GS_ASSERT(tiles.x % GS_CHUNK == 0 && tiles.width % GS_CHUNK == 0);
    GS_ASSERT(tiles.width <= GS_WINDOW_WIDTH && tiles.height <= GS_WINDOW_HEIGHT);
    w->tiles = tiles;
    w->leftward = leftward;
    uint8_t ramp[GS_WINDOW_STRIDE];
    for (int i = 0; i < GS_WINDOW_STRIDE; i++)
        ramp[i] = (uint8_t)(leftward ? i + 1 : GS_WINDOW_WIDTH - i);
    wall_row walls[GS_WINDOW_HEIGHT];
    read_walls(layer, tiles, walls);
    for (int32_t row = 0; row < tiles.height; row++) {
        bool is_alike = row && memcmp(walls[row], walls[row - 1], sizeof *walls) == 0;
        w->runs[row] = is_alike ? w->runs[row - 1] : w->bytes[row];
        if (!is_alike)
            measure_row(w, walls[row], ramp, w->bytes[row]);
    }
}

static void grow_chunk(uint8_t *restrict sides, const uint8_t *restrict runs,
                       const uint8_t *restrict next, const uint8_t *restrict diagonal) {
    for (int i = 0; i < GS_CHUNK; i++)
        sides[i] = gs_min_byte(runs[i], (uint8_t)(gs_min_byte(next[i], diagonal[i]) + 1));
}

/* There is room for a row above the window and one below, and a byte on either side. */
static uint8_t *row_in(gs_sides *room, int32_t row) {
    return &room->bytes[(row + 1) * GS_WINDOW_STRIDE + GS_CHUNK];
}

const uint8_t *gs_window_squares(const gs_window *w, gs_rect area, bool upward, gs_sides *room) {
    const int32_t step = upward ? 1 : -1, beside = w->leftward ? -1 : 1, width = w->tiles.width;
    const int32_t top = area.y - w->tiles.y, bottom = top + area.height - 1;
    const int32_t first = upward ? 0 : w->tiles.height - 1, last = upward ? bottom : top;
    GS_ASSERT(top >= 0 && bottom < w->tiles.height && area.x >= w->tiles.x);
    memset(row_in(room, first - step) - 1, 0, (size_t)width + 2);
    for (int32_t row = first; row != last + step; row += step) {
        uint8_t *own = row_in(room, row);
        const uint8_t *next = row_in(room, row - step), *runs = w->runs[row];
        own[w->leftward ? -1 : width] = 0;
        for (int32_t x = 0; x < width; x += GS_CHUNK)
            grow_chunk(&own[x], &runs[x], &next[x], &next[x + beside]);
    }
    return row_in(room, top) + (area.x - w->tiles.x);
}

/* How many tiles pass from `at` until a span is reached; more than any side if it lies behind. */
static uint8_t tiles_until(int32_t at, int32_t first, int32_t length, bool backward) {
    int32_t to_first = first - at, to_last = at - (first + length - 1);
    if ((backward ? to_first : to_last) > 0)
        return UINT8_MAX;
    return (uint8_t)gs_max(backward ? to_last : to_first, 0);
}

const uint8_t *gs_squares_before(gs_rect wall, gs_rect area, int direction, gs_sides *room) {
    for (int32_t x = 0; x < area.width; x += GS_CHUNK) {
        uint8_t across[GS_CHUNK];
        for (int i = 0; i < GS_CHUNK; i++)
            across[i] =
                tiles_until(area.x + x + i, wall.x, wall.width, direction & GS_SKIP_LEFTWARD);
        for (int32_t y = 0; y < area.height; y++) {
            uint8_t down = tiles_until(area.y + y, wall.y, wall.height, direction & GS_SKIP_UPWARD);
            uint8_t *sides = row_in(room, y) + x;
            for (int i = 0; i < GS_CHUNK; i++)
                sides[i] = across[i] > down ? across[i] : down;
        }
    }
    return row_in(room, 0);
}
