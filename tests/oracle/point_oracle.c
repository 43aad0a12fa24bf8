/* Solidity can change only where the segment meets a grid line. So list all those times, sort them,
 * and test the point at each and the point midway to the next. Times are integers over one common
 * denominator, in 128 bits. */
#include "oracle/point_oracle.h"

#include <stdlib.h>

typedef __int128 wide;

typedef struct scene {
    const grid *g;
    const gs_filter *filter;
    gs_point from, to;
    wide whole; /* the time of the end; all listed times are even */
    wide *times;
    size_t count;
} scene;

/* The tiles whose closed square holds a point. */
typedef struct surroundings {
    gs_tile tiles[4];
    bool blocks[4];
    int count, blocking;
} surroundings;

static wide floor_divide(wide a, wide b) {
    return a / b - (a % b < 0);
}

static wide span(int32_t a, int32_t b) {
    return a == b ? 1 : a < b ? (wide)b - a : (wide)a - b;
}

static void list_crossings(scene *s, int32_t a, int32_t b) {
    int64_t low = a < b ? a : b, high = a < b ? b : a;
    for (int64_t line = (int64_t)floor_divide(low, GS_ONE) * GS_ONE; line < high; line += GS_ONE)
        if (line > low)
            s->times[s->count++] = (line - a) * (s->whole / ((wide)b - a));
}

static int compare_times(const void *a, const void *b) {
    return (*(const wide *)a > *(const wide *)b) - (*(const wide *)a < *(const wide *)b);
}

static scene scene_of(const grid *g, gs_point from, gs_point to, const gs_filter *filter) {
    wide across = span(from.x, to.x), down = span(from.y, to.y);
    scene s = {g, filter, from, to, 2 * across * down, NULL, 0};
    s.times = malloc((size_t)((across + down) / GS_ONE + 6) * sizeof(wide));
    s.times[s.count++] = 0;
    list_crossings(&s, from.x, to.x);
    list_crossings(&s, from.y, to.y);
    s.times[s.count++] = s.whole;
    qsort(s.times, s.count, sizeof(wide), compare_times);
    return s;
}

static bool holds(gs_tile tile, gs_point point) {
    return floor_divide(point.x, GS_ONE) == tile.x && floor_divide(point.y, GS_ONE) == tile.y;
}

static surroundings surroundings_at(const scene *s, wide time) {
    wide x = s->from.x * s->whole + ((wide)s->to.x - s->from.x) * time;
    wide y = s->from.y * s->whole + ((wide)s->to.y - s->from.y) * time;
    wide unit = s->whole * GS_ONE, column = floor_divide(x, unit), row = floor_divide(y, unit);
    surroundings around = {0};
    for (wide j = row - (row * unit == y); j <= row; j++) {
        for (wide i = column - (column * unit == x); i <= column; i++) {
            gs_tile tile = {(int32_t)i, (int32_t)j};
            bool blocks = grid_blocks(s->g, s->filter->layer, tile.x, tile.y) &&
                          !(s->filter->ignore_start && holds(tile, s->from)) &&
                          !(s->filter->ignore_end && holds(tile, s->to));
            around.tiles[around.count] = tile;
            around.blocks[around.count++] = blocks;
            around.blocking += blocks;
        }
    }
    return around;
}

static bool is_join(const surroundings *around) {
    return around->count == 4 && around->blocking == 2 && around->blocks[0] == around->blocks[3];
}

static bool is_solid(const scene *s, const surroundings *around) {
    switch (s->filter->corners) {
    case GS_CORNERS_STRICT:
        return around->blocking > 0;
    case GS_CORNERS_GRAZE:
        return around->blocking == around->count || is_join(around);
    default:
        return around->blocking == around->count;
    }
}

/* Sample 2n is at time n, and sample 2n + 1 is midway to the next. */
static surroundings sample(const scene *s, size_t number) {
    return surroundings_at(s, (s->times[number / 2] + s->times[(number + 1) / 2]) / 2);
}

static double time_of(const scene *s, size_t number) {
    size_t time = number / 2;
    return (double)((long double)s->times[time] / (long double)s->whole);
}

static int sign(int64_t value) {
    return (value > 0) - (value < 0);
}

static void describe(const scene *s, size_t number, gs_hit *hit) {
    surroundings solid = sample(s, number), contact = sample(s, number - number % 2);
    *hit = (gs_hit){.t = time_of(s, number), .side = GS_SIDE_INSIDE};
    int64_t best = INT64_MIN;
    for (int i = 0; i < solid.count; i++) {
        gs_tile tile = solid.tiles[i];
        bool in_map =
            tile.x >= 0 && tile.y >= 0 && tile.x < s->g->def.width && tile.y < s->g->def.height;
        int64_t rank = 2 * (tile.x * sign((int64_t)s->to.x - s->from.x) +
                            tile.y * sign((int64_t)s->to.y - s->from.y)) +
                       in_map;
        if (solid.blocks[i] && rank > best) {
            best = rank;
            hit->tile = tile;
            hit->outside = !in_map;
        }
    }
    if (number == 0)
        return;

    /* The normal leads from the blocking tiles' centres to the middle of all of them. */
    gs_tile first = contact.tiles[0], last = contact.tiles[contact.count - 1];
    int x = 0, y = 0;
    for (int i = 0; i < contact.count; i++) {
        x += contact.blocks[i] * (first.x + last.x - 2 * contact.tiles[i].x);
        y += contact.blocks[i] * (first.y + last.y - 2 * contact.tiles[i].y);
    }
    hit->normal = (gs_vec2){sign(x), sign(y)};
    if (contact.count == 4 && (contact.blocking != 2 || is_join(&contact)))
        hit->side = GS_SIDE_CORNER;
    else if (x)
        hit->side = x < 0 ? GS_SIDE_LEFT : GS_SIDE_RIGHT;
    else
        hit->side = y < 0 ? GS_SIDE_TOP : GS_SIDE_BOTTOM;
}

bool oracle_blocked(const grid *g, gs_point from, gs_point to, const gs_filter *filter,
                    gs_hit *hit) {
    scene s = scene_of(g, from, to, filter);
    bool blocked = false;
    for (size_t number = 0; !blocked && number < 2 * s.count - 1; number++) {
        surroundings around = sample(&s, number);
        blocked = is_solid(&s, &around);
        if (blocked && hit)
            describe(&s, number, hit);
    }
    free(s.times);
    return blocked;
}

size_t oracle_all(const grid *g, gs_point from, gs_point to, const gs_filter *filter,
                  oracle_tile *tiles, size_t capacity) {
    scene s = scene_of(g, from, to, filter);
    size_t found = 0;
    for (size_t number = 0; number < 2 * s.count - 1; number++) {
        surroundings around = sample(&s, number);
        for (int i = 0; i < around.count && is_solid(&s, &around); i++) {
            gs_tile tile = around.tiles[i];
            bool wanted = around.blocks[i] && tile.x >= 0 && tile.y >= 0 && tile.x < g->def.width &&
                          tile.y < g->def.height;
            for (size_t k = found; wanted && k-- > 0;)
                wanted = tiles[k].tile.x != tile.x || tiles[k].tile.y != tile.y;
            if (wanted && found < capacity)
                tiles[found++] = (oracle_tile){tile, time_of(&s, number)};
        }
    }
    free(s.times);
    return found;
}
