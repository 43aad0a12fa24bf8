/* The tops under many lines at once. Heights are too large for the caches, so the gain is as much
 * in overlapping the misses as in the lanes; processors with wider vectors use this too.
 *
 * Each line is turned to rise, so that in each tile it is lowest where it enters. A pass takes
 * every line in the pool up to STRIDE tiles further within one page, reads those tops, and packs
 * the lines that are left to the front.
 *
 * Times are rounded. A line is handed to the scalar code if it comes too near a vertex, or the edge
 * of a top, for that to be harmless. So this decides no line that tops.c would find doubtful, and
 * both count the same work. */
#include "core/sight/volley.h"

#ifdef __x86_64__
#include "core/sweep/lanes_avx2.h"

#include "core/sight/tops.h"
#include "core/sweep/lanes.h"

enum {
    POOL = 128,
    STRIDE = 4,
    TIME_BITS = 28,        /* the end of a line is at 1 << TIME_BITS */
    MOST_CROSSINGS = 1024, /* after which a time is out by less than half of TIME_DOUBT */
    TIME_DOUBT = 1 << 11,
    HEIGHT_DOUBT_BITS = 16, /* a height is out by less than the rise >> this, plus 2 */
    HIGHEST = 1 << 29,      /* of an end, above or below zero, so that sums fit */
    SHORT_LINE = 48,        /* crossings that cost no more than a look at the pages' ceilings */
    PAGE_PART = (LOW_HALF & ~GS_PAGE_MASK) * (1 + (1U << HALF)) & INT32_MAX
};

/* A line in flight. */
typedef enum part {
    TILE,
    CROSSINGS, /* still to make */
    NEXT_X,    /* the time of the next crossing */
    NEXT_Y,
    PERIOD_X,
    PERIOD_Y,
    LOW, /* the height of the lower end */
    RISE,
    TAG, /* its index << TAG_INDEX_SHIFT, and these flags */
    PART_COUNT
} part;

enum {
    TAG_LEFTWARD = 1,
    TAG_UPWARD = 2,
    TAG_UNSURE = 4,
    TAG_INDEX_SHIFT = 3,
    MOST_RAYS = 1 << (32 - TAG_INDEX_SHIFT)
};

typedef struct pool {
    _Alignas(ints) uint32_t parts[PART_COUNT][POOL + LANES];
    uint32_t entered[STRIDE][POOL + LANES]; /* the time, for each tile of this pass */
    uint32_t tops[STRIDE][POOL + LANES];    /* first the tile's cell in its page */
    uint32_t stopped[POOL + LANES];
    size_t count, stopped_count;
} pool;

KERNEL void store(uint32_t *to, ints value) {
    memcpy(to, &value, sizeof value);
}

KERNEL ints distance(ints a, ints b) {
    return larger(a - b, b - a);
}

KERNEL ints tile_of(ints x, ints y) {
    return x >> GS_FRACTION_BITS | y >> GS_FRACTION_BITS << HALF;
}

KERNEL ints cell_of(ints tile) {
    return (tile & GS_PAGE_MASK) | (tile >> HALF & GS_PAGE_MASK) << GS_PAGE_BITS;
}

/* Which pages are missing cannot be predicted, so they are read as zeros without a branch. */
KERNEL const int32_t *heights_around(const gs_plane *heights, uint32_t tile) {
    static void *const no_pages[GS_MAX_SIDE / GS_PAGE_SIDE];
    static const int32_t level[GS_PAGE_TILES];
    void *const *row = heights->rows[tile >> HALF >> GS_PAGE_BITS];
    const gs_height_page *page = (row ? row : no_pages)[(tile & LOW_HALF) >> GS_PAGE_BITS];
    return page ? page->heights : level;
}

/* The time to cover `steps` of `length`; far past the end if it is more than twice that. */
KERNEL ints time_for(ints steps, floats length) {
    floats time = to_floats(steps) / length * (float)(1 << TIME_BITS);
    return nearest((floats)smaller((ints)time, (ints)to_floats(all(2 << TIME_BITS))));
}

KERNEL void time_axis(ints from, ints to, ints *next, ints *period) {
    const floats length = to_floats(larger(distance(from, to), all(1)));
    const ints fraction = from & GS_FRACTION_MASK;
    *next = time_for(choose(less(to, from), fraction, GS_ONE - fraction), length);
    *period = time_for(all(GS_ONE), length);
}

/* The lanes that lie within the map, end on no grid line, and are not near a diagonal. */
KERNEL unsigned walkable_lanes(const gs_map *map, const ends *e) {
    const ints across = distance(e->ax, e->bx), down = distance(e->ay, e->by);
    const ints fraction = smaller(smaller(e->ax & GS_FRACTION_MASK, e->ay & GS_FRACTION_MASK),
                                  smaller(e->bx & GS_FRACTION_MASK, e->by & GS_FRACTION_MASK));
    return both_within(e->ax, e->bx, map->def.width) & both_within(e->ay, e->by, map->def.height) &
           bits_of(less(all(0), fraction) &
                   less((across + down) >> GS_DIAGONAL_BITS, distance(across, down)));
}

KERNEL mask has_lanes(unsigned lanes) {
    return equal(all(lanes) >> lane_numbers() & 1, all(1));
}

/* Heights are cut off just past HIGHEST. */
KERNEL ints height_of_end(const gs_map *map, ints tile, ints lift) {
    uint32_t tiles[LANES], cells[LANES];
    store(tiles, tile);
    store(cells, cell_of(tile));
    ints ground;
    for (int i = 0; i < LANES; i++)
        ground[i] = (uint32_t)heights_around(&map->heights, tiles[i])[cells[i]];
    mask fits = less(distance(ground, all(0)), all(HIGHEST / 2)) & less(lift, all(HIGHEST / 2));
    return choose(fits, ground + lift, all(HIGHEST));
}

KERNEL void read_lifts(gs_lifts lifts, size_t first, ints *from, ints *to) {
    *from = all((uint32_t)lifts.heights->from);
    *to = all((uint32_t)lifts.heights->to);
    for (size_t i = 0; !lifts.are_shared && i < LANES; i++) {
        (*from)[i] = (uint32_t)lifts.heights[first + i].from;
        (*to)[i] = (uint32_t)lifts.heights[first + i].to;
    }
}

KERNEL unsigned clear_lanes(const uint8_t *verdicts) {
    return bits_of(is_zero((ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)verdicts))));
}

/* Of `lanes`, those that may meet a top. */
KERNEL unsigned low_lanes(const gs_map *map, unsigned lanes, const ints *line, ints last_tile) {
    lanes &= bits_of(less(line[LOW], all((uint32_t)map->height_ceiling)));
    for (unsigned rest = lanes & bits_of(less(all(SHORT_LINE), line[CROSSINGS])); rest;
         rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        gs_tile a = {(int32_t)(line[TILE][i] & LOW_HALF), (int32_t)(line[TILE][i] >> HALF)};
        gs_tile b = {(int32_t)(last_tile[i] & LOW_HALF), (int32_t)(last_tile[i] >> HALF)};
        if (gs_pages_are_below(map, a, b, (int32_t)line[LOW][i]))
            lanes &= ~(1U << i);
    }
    return lanes;
}

KERNEL void count_lanes(gs_meter *meter, unsigned lanes, ints crossings) {
    crossings &= (ints)has_lanes(lanes);
    uint32_t total = 0;
    for (int i = 0; i < LANES; i++)
        total += crossings[i];
    gs_meter_add(meter, gs_tops_work((uint64_t)__builtin_popcount(lanes), total));
}

KERNEL void admit(gs_batch *batch, gs_lifts lifts, pool *p, size_t first) {
    const gs_map *map = batch->view.map;
    const unsigned clear = clear_lanes(batch->verdicts + first);
    if (!clear)
        return;
    ends e = read_ends(batch, first);
    unsigned lanes = clear & walkable_lanes(map, &e);
    const ints is_read = (ints)has_lanes(lanes);
    ints a, b, line[PART_COUNT];
    read_lifts(lifts, first, &a, &b);
    a = height_of_end(map, tile_of(e.ax, e.ay) & is_read, a);
    b = height_of_end(map, tile_of(e.bx, e.by) & is_read, b);
    const mask falls = less(b, a);
    e = (ends){choose(falls, e.bx, e.ax), choose(falls, e.by, e.ay), choose(falls, e.ax, e.bx),
               choose(falls, e.ay, e.by)};
    line[TILE] = tile_of(e.ax, e.ay);
    line[CROSSINGS] = distance(e.ax >> GS_FRACTION_BITS, e.bx >> GS_FRACTION_BITS) +
                      distance(e.ay >> GS_FRACTION_BITS, e.by >> GS_FRACTION_BITS);
    time_axis(e.ax, e.bx, &line[NEXT_X], &line[PERIOD_X]);
    time_axis(e.ay, e.by, &line[NEXT_Y], &line[PERIOD_Y]);
    line[LOW] = smaller(a, b);
    line[RISE] = distance(a, b);
    line[TAG] = (lane_numbers() + (uint32_t)first) << TAG_INDEX_SHIFT |
                ((ints)less(e.bx, e.ax) & TAG_LEFTWARD) | ((ints)less(e.by, e.ay) & TAG_UPWARD);

    lanes &= bits_of(less(larger(a, b), all(HIGHEST)) & less(line[CROSSINGS], all(MOST_CROSSINGS)));
    for (unsigned rest = clear & ~lanes; rest; rest &= rest - 1)
        gs_volley_settle(batch, lifts, first + (size_t)__builtin_ctz(rest), false);
    count_lanes(batch->view.filter->meter, lanes, line[CROSSINGS]);
    lanes = low_lanes(map, lanes, line, tile_of(e.bx, e.by));
    const packing keep = packing_of(lanes);
#pragma GCC unroll 9
    for (part i = 0; i < PART_COUNT; i++)
        pack(p->parts[i] + p->count, keep, line[i]);
    p->count += (size_t)__builtin_popcount(lanes);
}

/* A line that cannot go on repeats its tile and time. One with no crossing to make has its own
 * tile's top, which is not above it. */
KERNEL void advance(pool *p, size_t at) {
    ints tile = load(p->parts[TILE] + at), left = load(p->parts[CROSSINGS] + at);
    ints next_x = load(p->parts[NEXT_X] + at), next_y = load(p->parts[NEXT_Y] + at);
    const ints tag = load(p->parts[TAG] + at);
    const ints across = 1 - 2 * (tag & TAG_LEFTWARD), down = (1 - (tag & TAG_UPWARD)) << HALF;
    ints entered = all(0), closest = all(TIME_DOUBT);
#pragma GCC unroll 4
    for (int i = 0; i < STRIDE; i++) {
        const mask is_across = less(next_x, next_y);
        const ints step = choose(is_across, across, down);
        mask goes = less(all(0), left);
        if (i > 0)
            goes &= is_zero(((tile + step) ^ tile) & PAGE_PART);
        /* Next to a vertex the order may be wrong, and could lead off the map. */
        closest = smaller(closest, distance(next_x, next_y));
        goes &= equal(closest, all(TIME_DOUBT));
        entered = choose(goes, smaller(next_x, next_y), entered);
        tile += step & (ints)goes;
        left += (ints)goes;
        next_x += load(p->parts[PERIOD_X] + at) & (ints)(goes & is_across);
        next_y += load(p->parts[PERIOD_Y] + at) & (ints)(goes & ~is_across);
        store(p->entered[i] + at, entered);
        store(p->tops[i] + at, cell_of(tile));
    }
    store(p->parts[TILE] + at, tile);
    store(p->parts[CROSSINGS] + at, left);
    store(p->parts[NEXT_X] + at, next_x);
    store(p->parts[NEXT_Y] + at, next_y);
    store(p->parts[TAG] + at, tag | ((ints)less(closest, all(TIME_DOUBT)) & TAG_UNSURE));
}

KERNEL void read_tops(const gs_map *map, pool *p) {
    const gs_plane heights = map->heights;
    for (size_t at = 0, count = p->count; at < count; at++) {
        const int32_t *page = heights_around(&heights, p->parts[TILE][at]);
#pragma GCC unroll 4
        for (int i = 0; i < STRIDE; i++)
            p->tops[i][at] = (uint32_t)page[p->tops[i][at]];
    }
}

KERNEL void judge(pool *p) {
    size_t count = p->count, kept = 0, stopped = 0;
    for (size_t at = 0; at < count; at += LANES) {
        const ints low = load(p->parts[LOW] + at), rise = load(p->parts[RISE] + at);
        const ints doubt = (rise >> HEIGHT_DOUBT_BITS) + smaller(rise, all(2));
        const floats rate = to_floats(rise) * (1 / (float)(1 << TIME_BITS));
        mask may_block = less(low, low), blocks = may_block;
#pragma GCC unroll 4
        for (int i = 0; i < STRIDE; i++) {
            const ints top = load(p->tops[i] + at);
            const ints height = low + nearest(rate * to_floats(load(p->entered[i] + at)));
            may_block |= less(larger(height - doubt, low), top);
            blocks |= less(height + doubt, top);
        }
        const ints tag = load(p->parts[TAG] + at);
        const unsigned live = count - at >= LANES ? (1U << LANES) - 1 : (1U << (count - at)) - 1;
        const unsigned stopping = live & bits_of(may_block | less(all(0), tag & TAG_UNSURE));
        const unsigned going =
            live & ~stopping & bits_of(less(all(0), load(p->parts[CROSSINGS] + at)));
        pack(p->stopped + stopped, packing_of(stopping), tag | (~(ints)blocks & TAG_UNSURE));
        stopped += (size_t)__builtin_popcount(stopping);
        const packing keep = packing_of(going);
#pragma GCC unroll 9
        for (part i = 0; i < PART_COUNT; i++)
            pack(p->parts[i] + kept, keep, load(p->parts[i] + at));
        kept += (size_t)__builtin_popcount(going);
    }
    p->count = kept;
    p->stopped_count = stopped;
}

KERNEL void settle_stopped(gs_batch *batch, gs_lifts lifts, const pool *p) {
    const gs_filter *filter = batch->view.filter;
    const uint32_t always = filter->ignore_start || filter->ignore_end ? TAG_UNSURE : 0;
    uint8_t *verdicts = batch->verdicts;
    for (size_t i = 0, count = p->stopped_count; i < count; i++) {
        const uint32_t tag = p->stopped[i] | always;
        verdicts[tag >> TAG_INDEX_SHIFT] = GS_BLOCKED;
        if (__builtin_expect(tag & TAG_UNSURE, 0))
            gs_volley_settle(batch, lifts, tag >> TAG_INDEX_SHIFT, true);
    }
}

TARGET size_t gs_volley_run_avx2(gs_batch *batch, gs_lifts lifts) {
    const size_t count = batch->rays.count < MOST_RAYS ? batch->rays.count : MOST_RAYS;
    const size_t whole = count / LANES * LANES;
    pool p = {0};
    for (size_t next = 0; (next < whole || p.count) && !gs_view_has_stopped(&batch->view);) {
        for (; next < whole && p.count + LANES <= POOL && !gs_view_has_stopped(&batch->view);
             next += LANES)
            admit(batch, lifts, &p, next);
        for (size_t at = 0; at < p.count; at += LANES)
            advance(&p, at);
        read_tops(batch->view.map, &p);
        judge(&p);
        settle_stopped(batch, lifts, &p);
    }
    return whole;
}
#endif
