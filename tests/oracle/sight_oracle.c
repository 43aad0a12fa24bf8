/* Solidity can change only where the line meets a grid line or is level with a top. So list all
 * those times as fractions, sort them, and test the point at each and one point between each two.
 */
#include "oracle/sight_oracle.h"

#include <stdlib.h>

typedef __int128 wide;

typedef struct fraction {
    wide above, below;
} fraction;

typedef struct timeline {
    const oracle_line *line;
    wide from_z, to_z;
    fraction *times;
    size_t count;
} timeline;

/* The tiles whose closed square holds a point. */
typedef struct slice {
    gs_tile tiles[4];
    bool is_wall[4], blocks[4];
    int count;
} slice;

static wide round_down(wide a, wide b) {
    return a / b - (a % b < 0);
}

static bool on_map(const grid *g, gs_tile tile) {
    return tile.x >= 0 && tile.y >= 0 && tile.x < g->def.width && tile.y < g->def.height;
}

static gs_tile tile_of(gs_point point) {
    return (gs_tile){(int32_t)round_down(point.x, GS_ONE), (int32_t)round_down(point.y, GS_ONE)};
}

static bool same_tile(gs_tile a, gs_tile b) {
    return a.x == b.x && a.y == b.y;
}

static wide ground(const grid *g, gs_tile tile) {
    return on_map(g, tile) ? g->heights[tile.y * g->def.width + tile.x] : 0;
}

/* A value that runs from `a` to `b`, times the denominator of `time`. */
static wide between(wide a, wide b, fraction time) {
    return a * (time.below - time.above) + b * time.above;
}

static slice slice_at(const timeline *s, fraction time) {
    const oracle_line *line = s->line;
    wide x = between(line->from.x, line->to.x, time), y = between(line->from.y, line->to.y, time);
    wide z = between(s->from_z, s->to_z, time), unit = time.below * GS_ONE;
    slice cut = {0};
    for (wide j = round_down(y - 1, unit); j * unit <= y; j++) {
        for (wide i = round_down(x - 1, unit); i * unit <= x; i++) {
            gs_tile tile = {(int32_t)i, (int32_t)j};
            bool counts = !(line->filter->ignore_start && same_tile(tile, tile_of(line->from))) &&
                          !(line->filter->ignore_end && same_tile(tile, tile_of(line->to)));
            bool is_wall = grid_blocks(line->g, line->filter->layer, tile.x, tile.y);
            bool is_above =
                line->heights && on_map(line->g, tile) && ground(line->g, tile) * time.below > z;
            cut.tiles[cut.count] = tile;
            cut.is_wall[cut.count] = counts && is_wall;
            cut.blocks[cut.count++] = counts && (is_wall || is_above);
        }
    }
    return cut;
}

static bool makes_solid(const bool *blocks, int count, gs_corners corners) {
    int blocking = blocks[0] + blocks[1] + blocks[2] + blocks[3];
    bool join = count == 4 && blocking == 2 && blocks[0] == blocks[3];
    return corners == GS_CORNERS_STRICT
               ? blocking > 0
               : blocking == count || (join && corners == GS_CORNERS_GRAZE);
}

static bool slice_is_solid(const timeline *s, const slice *cut) {
    return makes_solid(cut->blocks, cut->count, s->line->filter->corners) ||
           makes_solid(cut->is_wall, cut->count, s->line->filter->corners);
}

/* Adds the time when a value that runs from `a` to `b` passes `level`, if it does. */
static void add_passing(timeline *s, wide a, wide b, wide level) {
    if (a < level && level < b)
        s->times[s->count++] = (fraction){level - a, b - a};
    if (b < level && level < a)
        s->times[s->count++] = (fraction){a - level, a - b};
}

static void add_grid_lines(timeline *s, int32_t a, int32_t b) {
    for (wide line = round_down(a < b ? a : b, GS_ONE); line * GS_ONE < (a < b ? b : a); line++)
        add_passing(s, a, b, line * GS_ONE);
}

static int order_of(const void *first, const void *second) {
    const fraction *a = first, *b = second;
    wide difference = a->above * b->below - b->above * a->below;
    return (difference > 0) - (difference < 0);
}

static timeline timeline_of(const oracle_line *line) {
    timeline s = {.line = line};
    if (line->heights) {
        s.from_z = ground(line->g, tile_of(line->from)) + line->heights->from;
        s.to_z = ground(line->g, tile_of(line->to)) + line->heights->to;
    }
    int64_t steps =
        llabs((int64_t)line->to.x - line->from.x) + llabs((int64_t)line->to.y - line->from.y);
    s.times = malloc(5 * (size_t)(steps / GS_ONE + 6) * sizeof *s.times);
    s.times[s.count++] = (fraction){0, 1};
    s.times[s.count++] = (fraction){1, 1};
    add_grid_lines(&s, line->from.x, line->to.x);
    add_grid_lines(&s, line->from.y, line->to.y);
    for (size_t i = s.from_z == s.to_z ? 0 : s.count; i-- > 0;) {
        slice cut = slice_at(&s, s.times[i]);
        for (int k = 0; k < cut.count; k++)
            add_passing(&s, s.from_z, s.to_z, ground(line->g, cut.tiles[k]));
    }
    qsort(s.times, s.count, sizeof *s.times, order_of);
    return s;
}

/* Sample 2n is at time n. Sample 2n + 1 is at the mediant, which lies between that and the next. */
static slice sample_of(const timeline *s, size_t number) {
    fraction a = s->times[number / 2], b = s->times[(number + 1) / 2];
    return slice_at(s, (fraction){a.above + b.above, a.below + b.below});
}

static double time_of_sample(const timeline *s, size_t number) {
    fraction time = s->times[number / 2];
    return (double)((long double)time.above / (long double)time.below);
}

static bool blocks_in(const slice *cut, gs_tile tile) {
    for (int i = 0; i < cut->count; i++)
        if (same_tile(cut->tiles[i], tile))
            return cut->blocks[i];
    return false;
}

static oracle_sighting sighting_at(const timeline *s, size_t number) {
    slice cut = sample_of(s, number), before = sample_of(s, number - number % 2);
    oracle_sighting first = {.t = time_of_sample(s, number), .inside = number == 0};
    for (int i = 0; i < cut.count; i++) {
        if (cut.blocks[i])
            first.tiles[first.tile_count++] = cut.tiles[i];
        cut.blocks[i] &= blocks_in(&before, cut.tiles[i]);
    }
    bool upright = s->line->from.x == s->line->to.x && s->line->from.y == s->line->to.y;
    first.through_top = !slice_is_solid(s, &cut) || (upright && !first.inside);
    return first;
}

bool oracle_hidden(const oracle_line *line, oracle_sighting *first) {
    timeline s = timeline_of(line);
    bool hidden = false;
    for (size_t number = 0; !hidden && number < 2 * s.count - 1; number++) {
        slice cut = sample_of(&s, number);
        hidden = slice_is_solid(&s, &cut);
        if (hidden && first)
            *first = sighting_at(&s, number);
    }
    free(s.times);
    return hidden;
}

size_t oracle_hiding_tiles(const oracle_line *line, oracle_tile *tiles, size_t capacity) {
    timeline s = timeline_of(line);
    size_t found = 0;
    for (size_t number = 0; number < 2 * s.count - 1; number++) {
        slice cut = sample_of(&s, number);
        for (int i = slice_is_solid(&s, &cut) ? cut.count : 0; i-- > 0;) {
            size_t known = 0;
            while (known < found && !same_tile(tiles[known].tile, cut.tiles[i]))
                known++;
            if (known == found && found < capacity && cut.blocks[i] &&
                on_map(line->g, cut.tiles[i]))
                tiles[found++] = (oracle_tile){cut.tiles[i], time_of_sample(&s, number)};
        }
    }
    free(s.times);
    return found;
}

static bool is_wall_for(const grid *g, const gs_viewer *viewer, const gs_filter *filter,
                        gs_tile tile) {
    return grid_blocks(g, filter->layer, tile.x, tile.y) &&
           !(filter->ignore_start && same_tile(tile, tile_of(viewer->at)));
}

static bool in_range(const grid *g, const gs_viewer *viewer, gs_tile tile) {
    long double x = (tile.x + 0.5L - (long double)viewer->at.x / GS_ONE) * g->def.tile_size.x;
    long double y = (tile.y + 0.5L - (long double)viewer->at.y / GS_ONE) * g->def.tile_size.y;
    return x * x + y * y <= (long double)viewer->range * viewer->range;
}

/* Whether the viewer is on or in front of the side of `wall` that faces along `normal`. */
static bool faces(const gs_viewer *viewer, gs_tile wall, gs_tile normal) {
    gs_point side = point_at(wall.x + 0.5 + normal.x / 2.0, wall.y + 0.5 + normal.y / 2.0);
    return ((int64_t)viewer->at.x - side.x) * normal.x +
               ((int64_t)viewer->at.y - side.y) * normal.y >=
           0;
}

static bool shows_a_side_or_corner(const grid *g, const gs_viewer *viewer, const gs_filter *filter,
                                   const bool *seen, gs_tile wall) {
    for (int i = 0; i < 9; i++) {
        int32_t dx = i % 3 - 1, dy = i / 3 - 1;
        gs_tile floor = {wall.x + dx, wall.y + dy};
        if (!on_map(g, floor) || is_wall_for(g, viewer, filter, floor) ||
            !seen[floor.y * g->def.width + floor.x] || !faces(viewer, wall, (gs_tile){dx, 0}) ||
            !faces(viewer, wall, (gs_tile){0, dy}))
            continue;
        if (!dx || !dy ||
            (is_wall_for(g, viewer, filter, (gs_tile){floor.x, wall.y}) &&
             is_wall_for(g, viewer, filter, (gs_tile){wall.x, floor.y})))
            return true;
    }
    return false;
}

bool *oracle_fov(const grid *g, const gs_viewer *viewer, const gs_filter *filter) {
    const int32_t width = g->def.width, count = width * g->def.height;
    bool *seen = calloc((size_t)count, sizeof *seen);
    gs_filter looking = *filter;
    oracle_line line = {
        g, viewer->at, {0}, &looking, viewer->uses_heights ? &viewer->heights : NULL};
    for (int walls = 0; walls < 2; walls++) {
        looking.ignore_end = walls;
        for (int32_t i = 0; i < count; i++) {
            gs_tile tile = {i % width, i / width};
            line.to = point_at(tile.x + 0.5, tile.y + 0.5);
            if (is_wall_for(g, viewer, filter, tile) == walls && in_range(g, viewer, tile))
                seen[i] = (walls && shows_a_side_or_corner(g, viewer, filter, seen, tile)) ||
                          !oracle_hidden(&line, NULL);
        }
    }
    return seen;
}

void grid_raise(grid *g, rng *r) {
    const int32_t width = g->def.width, height = g->def.height, half = GS_ONE / 2;
    for (int plateaus = width * height / 40; plateaus > 0; plateaus--) {
        int32_t left = rng_between(r, 0, width - 1), right = left + rng_between(r, 1, 9);
        int32_t top = rng_between(r, 0, height - 1), bottom = top + rng_between(r, 1, 9);
        int32_t level = rng_between(r, -2, 4) * half;
        for (int32_t y = top; y < bottom && y < height; y++)
            for (int32_t x = left; x < right && x < width; x++)
                g->heights[y * width + x] = level;
    }
    static const double roughness[] = {0, 0.03, 0.3, 1};
    double chance = roughness[rng_between(r, width * height < 40 ? 2 : 0, 3)];
    int32_t jitter = rng_between(r, 0, 3) / 3;
    for (int32_t i = 0; i < width * height; i++) {
        if (rng_chance(r, chance))
            g->heights[i] += rng_between(r, -1, 2) * half;
        g->heights[i] += rng_between(r, -jitter, jitter);
    }
}

gs_heights awkward_heights(rng *r) {
    static const int32_t choices[] = {0,      0,          1,          GS_ONE / 2, GS_ONE,
                                      GS_ONE, GS_ONE + 1, 2 * GS_ONE, 123457,     5 * GS_ONE};
    int32_t from = choices[rng_between(r, 0, 9)];
    return (gs_heights){.from = from, .to = choices[rng_between(r, 0, 9)]};
}
