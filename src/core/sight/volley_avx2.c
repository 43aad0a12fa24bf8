/* The tops under many lines at once. Processors with wider vectors use this too.
 *
 * Each line is turned to rise, so that in any square it is lowest where it enters. A pass takes
 * every line in the pool over up to STRIDE parcels of one page, and reads their ceilings. Where one
 * is above the line, all tiles of that parcel are tried at once. Then the lines that are left are
 * packed to the front.
 *
 * Times are rounded. A line is handed to the scalar code if it comes too near a vertex, or the edge
 * of a top, for that to be harmless. So this decides no line that tops.c would find doubtful, and
 * both count the same work. */
#include "core/sight/volley.h"

#ifdef __x86_64__
#include "core/sight/volley_lines.h"

enum {
    STRIDE = 4,
    AHEAD = 6, /* suspects whose tops are on their way from memory */
    PARCEL_SIDE = 1 << GS_PARCEL_BITS,
    PARCEL_STEP_BITS = GS_FRACTION_BITS + GS_PARCEL_BITS,
    PARCEL_STEPS = 1 << PARCEL_STEP_BITS,
    PARCEL_MASK = GS_PAGE_PARCELS - 1,
    PAGE_PART = (LOW_HALF & ~PARCEL_MASK) * (1 + (1U << HALF)) & INT32_MAX,
    TIME_BITS = 28, /* the end of a line is at 1 << TIME_BITS */
    TIME_DOUBT = 1 << 11,
    HIGHEST = 1 << 29, /* of an end, above or below zero, so that sums fit */
    SHORT_LINE = 24    /* parcels that cost no more than a look at the pages' ceilings */
};

#define TIME_SCALE (1 / (float)(1 << TIME_BITS))

/* A line in flight. */
typedef enum part {
    PARCEL,  /* the next to read, as x | y << HALF */
    PARCELS, /* still to read */
    NEXT_X,  /* the time when it leaves that parcel's column */
    NEXT_Y,
    PERIOD_X,
    PERIOD_Y,
    LOW, /* the height of the lower end */
    RISE,
    TAG, /* its number among the lines << TAG_SHIFT, and these flags */
    PART_COUNT
} part;

enum {
    TAG_LEFTWARD = 1,
    TAG_UPWARD = 2,
    TAG_SHIFT = 2
};

/* A suspect is a place in the pool << SUSPECT_SHIFT, with a bit for each parcel of this pass that
 * may be above the line. */
enum {
    SUSPECT_PARCELS = (1 << STRIDE) - 1,
    SUSPECT_UNSURE = 1 << STRIDE,
    SUSPECT_SHIFT = STRIDE + 1
};

typedef struct pool {
    _Alignas(ints) column parts[PART_COUNT];
    column parcels[STRIDE], entered[STRIDE]; /* of this pass, with the time */
    column ceilings[STRIDE];                 /* first the parcel's number in its page */
    column possible;                         /* the bits that it may have as a suspect */
    column suspects;
    const int32_t *tops[POOL]; /* for each suspect, the first of the parcel that is tried next */
    size_t count;
} pool;

/* The time to cover `steps`; far past the end if it is more than twice the whole. */
KERNEL ints time_for(ints steps, floats pace) {
    return nearest(_mm256_min_ps(to_floats(steps) * pace, _mm256_set1_ps(2 / TIME_SCALE)));
}

KERNEL void time_axis(ints from, ints to, ints *next, ints *period) {
    const floats pace = (float)(1 << TIME_BITS) / to_floats(larger(distance(from, to), all(1)));
    const ints fraction = from & (PARCEL_STEPS - 1);
    *next = time_for(choose(less(to, from), fraction, PARCEL_STEPS - fraction), pace);
    *period = time_for(all(PARCEL_STEPS), pace);
}

/* Heights are cut off at HIGHEST. */
KERNEL ints height_of_end(const int32_t *const *tops, ints lift) {
    const ints ground = (ints)_mm256_setr_epi32(*tops[0], *tops[1], *tops[2], *tops[3], *tops[4],
                                                *tops[5], *tops[6], *tops[7]);
    const mask fits = less(distance(ground, all(0)) | lift, all(HIGHEST / 2));
    return choose(fits, ground + lift, all(HIGHEST));
}

KERNEL void read_lifts(gs_lifts lifts, const lines *l, size_t at, ints *from, ints *to) {
    *from = all((uint32_t)lifts.heights->from);
    *to = all((uint32_t)lifts.heights->to);
    for (size_t i = 0; !lifts.are_shared && i < LANES && at + i < l->count; i++) {
        (*from)[i] = (uint32_t)lifts.heights[l->ray[at + i]].from;
        (*to)[i] = (uint32_t)lifts.heights[l->ray[at + i]].to;
    }
}

/* Of `lanes`, those that may meet a top. */
KERNEL unsigned low_lanes(const gs_map *map, unsigned lanes, const ints *line, const ends *e) {
    lanes &= bits_of(less(line[LOW], all((uint32_t)map->height_ceiling)));
    for (unsigned rest = lanes & bits_of(less(all(SHORT_LINE), line[PARCELS])); rest;
         rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        const gs_tile a = gs_tile_holding((gs_point){(int32_t)e->ax[i], (int32_t)e->ay[i]});
        const gs_tile b = gs_tile_holding((gs_point){(int32_t)e->bx[i], (int32_t)e->by[i]});
        if (gs_pages_are_below(map, a, b, (int32_t)line[LOW][i]))
            lanes &= ~(1U << i);
    }
    return lanes;
}

KERNEL ends turn_to_rise(lines *l, size_t at, mask falls) {
    const ints ax = load(l->ax + at), ay = load(l->ay + at);
    const ints bx = load(l->bx + at), by = load(l->by + at);
    const ends e = {choose(falls, bx, ax), choose(falls, by, ay), choose(falls, ax, bx),
                    choose(falls, ay, by)};
    store(l->ax + at, e.ax);
    store(l->ay + at, e.ay);
    store(l->bx + at, e.bx);
    store(l->by + at, e.by);
    return e;
}

KERNEL void admit(gs_batch *batch, gs_lifts lifts, lines *l, size_t at, pool *p) {
    ints a, b, line[PART_COUNT];
    read_lifts(lifts, l, at, &a, &b);
    a = height_of_end(l->a_ground + at, a);
    b = height_of_end(l->b_ground + at, b);
    const ends e = turn_to_rise(l, at, less(b, a));
    line[PARCEL] = e.ax >> PARCEL_STEP_BITS | e.ay >> PARCEL_STEP_BITS << HALF;
    line[PARCELS] = crossings_of(&e, PARCEL_STEP_BITS) + 1;
    time_axis(e.ax, e.bx, &line[NEXT_X], &line[PERIOD_X]);
    time_axis(e.ay, e.by, &line[NEXT_Y], &line[PERIOD_Y]);
    line[LOW] = smaller(a, b);
    line[RISE] = distance(a, b);
    line[TAG] = (lane_numbers() + (uint32_t)at) << TAG_SHIFT |
                ((ints)less(e.bx, e.ax) & TAG_LEFTWARD) | ((ints)less(e.by, e.ay) & TAG_UPWARD);

    const unsigned live = live_lanes(at, l->count), fit = bits_of(less(larger(a, b), all(HIGHEST)));
    for (unsigned rest = live & ~fit; rest; rest &= rest - 1)
        gs_volley_settle(batch, lifts, l->ray[at + (size_t)__builtin_ctz(rest)], true);
    const unsigned lanes = low_lanes(batch->view.map, live & fit, line, &e);
    const packing keep = packing_of(lanes);
    const size_t count = p->count;
#pragma GCC unroll 9
    for (part i = 0; i < PART_COUNT; i++)
        pack(p->parts[i] + count, keep, line[i]);
    p->count = count + (size_t)__builtin_popcount(lanes);
}

/* Lists the parcels of one pass. Next to a vertex their order may be wrong, which makes it unsure.
 */
KERNEL void advance(pool *p, size_t at) {
    const ints first = load(p->parts[PARCEL] + at), tag = load(p->parts[TAG] + at);
    const ints period_x = load(p->parts[PERIOD_X] + at), period_y = load(p->parts[PERIOD_Y] + at);
    const ints across = 1 - 2 * (tag & TAG_LEFTWARD), down = (1 - (tag & TAG_UPWARD)) << HALF;
    ints next_x = load(p->parts[NEXT_X] + at), next_y = load(p->parts[NEXT_Y] + at);
    ints parcel = first, left = load(p->parts[PARCELS] + at), possible = all(0);
    ints entered = larger(larger(next_x - period_x, next_y - period_y), all(0));
    mask goes = equal(first, first), unsure = ~goes;
#pragma GCC unroll 4
    for (int i = 0; i < STRIDE; i++) {
        store(p->parcels[i] + at, parcel);
        store(p->entered[i] + at, entered);
        store(p->ceilings[i] + at,
              (parcel & PARCEL_MASK) | (parcel >> HALF & PARCEL_MASK) * GS_PAGE_PARCELS);
        possible |= (ints)goes & 1U << i;
        left += (ints)goes;
        goes &= less(all(0), left);
        unsure |= goes & less(distance(next_x, next_y), all(TIME_DOUBT));
        const mask is_across = less(next_x, next_y);
        entered = smaller(next_x, next_y);
        parcel += choose(is_across, across, down) & (ints)goes;
        next_x += period_x & (ints)(goes & is_across);
        next_y += period_y & (ints)(goes & ~is_across);
        goes &= is_zero((parcel ^ first) & PAGE_PART);
    }
    store(p->parts[PARCEL] + at, parcel);
    store(p->parts[PARCELS] + at, left);
    store(p->parts[NEXT_X] + at, next_x);
    store(p->parts[NEXT_Y] + at, next_y);
    store(p->possible + at, possible | ((ints)unsure & SUSPECT_UNSURE));
}

KERNEL const gs_height_page *page_of_parcel(const gs_plane *heights, uint32_t parcel) {
    return page_at(heights, (parcel & LOW_HALF) / GS_PAGE_PARCELS,
                   (parcel >> HALF) / GS_PAGE_PARCELS);
}

KERNEL void read_ceilings(const gs_map *map, pool *p) {
    const gs_plane heights = map->heights;
    for (size_t at = 0, count = p->count; at < count; at++) {
        const int32_t *ceilings = page_of_parcel(&heights, p->parcels[0][at])->parcel_ceilings;
#pragma GCC unroll 4
        for (int i = 0; i < STRIDE; i++)
            p->ceilings[i][at] = (uint32_t)ceilings[p->ceilings[i][at]];
    }
}

/* Returns how many. */
KERNEL size_t list_suspects(pool *p) {
    size_t found = 0;
    for (size_t at = 0, count = p->count; at < count; at += LANES) {
        const ints low = load(p->parts[LOW] + at);
        const floats rate = to_floats(load(p->parts[RISE] + at)) * TIME_SCALE;
        ints bits = all(SUSPECT_UNSURE);
#pragma GCC unroll 4
        for (int i = 0; i < STRIDE; i++) {
            const ints time = larger(load(p->entered[i] + at) - TIME_DOUBT, all(0));
            const ints height = low + (ints)_mm256_cvttps_epi32(rate * to_floats(time));
            bits |= (ints)less(height, load(p->ceilings[i] + at)) & 1U << i;
        }
        bits &= load(p->possible + at);
        const unsigned lanes = live_lanes(at, count) & ~bits_of(is_zero(bits));
        pack(p->suspects + found, packing_of(lanes),
             (lane_numbers() + (uint32_t)at) << SUSPECT_SHIFT | bits);
        found += (size_t)__builtin_popcount(lanes);
    }
    return found;
}

/* When a line is within each of some columns or rows, as shares of the whole. */
typedef struct stay {
    floats from, to;
} stay;

/* `offsets` are the steps from the line's start to their lower edges. */
KERNEL stay stay_within(floats offsets, float pace) {
    const floats a = offsets * pace, b = (offsets + (float)GS_ONE) * pace;
    return (stay){_mm256_min_ps(a, b), _mm256_max_ps(a, b)};
}

KERNEL float pace_between(uint32_t from, uint32_t to) {
    return 1 / (float)(int32_t)((to - from) | (to == from));
}

typedef struct finding {
    bool may_block, blocks;
} finding;

KERNEL void locate(const gs_plane *heights, pool *p, size_t i) {
    const uint32_t suspect = p->suspects[i];
    const uint32_t parcel = p->parcels[__builtin_ctz(suspect) % STRIDE][suspect >> SUSPECT_SHIFT];
    const int32_t *tops = page_of_parcel(heights, parcel)->heights +
                          gs_page_cell((int32_t)(parcel & LOW_HALF) * PARCEL_SIDE,
                                       (int32_t)(parcel >> HALF) * PARCEL_SIDE);
    p->tops[i] = tops;
#pragma GCC unroll 4
    for (int row = 0; row < PARCEL_SIDE; row++)
        gs_prefetch(tops + row * GS_PAGE_SIDE);
}

/* Tries two rows of the parcel's tiles at a time. */
KERNEL finding try_parcel(const int32_t *tops, const lines *l, const pool *p, size_t at,
                          uint32_t parcel) {
    const size_t line = p->parts[TAG][at] >> TAG_SHIFT;
    const int32_t x = (int32_t)(parcel & LOW_HALF) * PARCEL_SIDE,
                  y = (int32_t)(parcel >> HALF) * PARCEL_SIDE;
    const float to_left = (float)(x * GS_ONE - (int32_t)l->ax[line]);
    const float to_top = (float)(y * GS_ONE - (int32_t)l->ay[line]);
    const float pace_y = pace_between(l->ay[line], l->by[line]), doubt = TIME_DOUBT * TIME_SCALE;
    stay columns = stay_within(to_floats(lane_numbers() % PARCEL_SIDE * GS_ONE) + to_left,
                               pace_between(l->ax[line], l->bx[line]));
    columns.from = _mm256_max_ps(columns.from, _mm256_set1_ps(0));
    columns.to = _mm256_min_ps(columns.to, _mm256_set1_ps(1));
    const ints low = all(p->parts[LOW][at]);
    const floats rise = to_floats(all(p->parts[RISE][at]));
    mask may_block = (mask)all(0), blocks = may_block;
#pragma GCC unroll 2
    for (uint32_t row = 0; row < PARCEL_SIDE; row += 2, tops += 2 * GS_PAGE_SIDE) {
        const stay rows =
            stay_within(to_floats((lane_numbers() / PARCEL_SIDE + row) * GS_ONE) + to_top, pace_y);
        const floats from = _mm256_max_ps(columns.from, rows.from);
        const floats to = _mm256_min_ps(columns.to, rows.to);
        const floats soonest = from - doubt, latest = from + doubt;
        const ints top =
            (ints)_mm256_loadu2_m128i((const void *)(tops + GS_PAGE_SIDE), (const void *)tops);
        const floats reach = to_floats(larger(smaller(top, all(2 * HIGHEST)), low) - low);
        may_block |= (mask)((soonest < to) & (rise * soonest < reach)) & less(low, top);
        blocks |= (mask)((latest < to) & (rise * latest < reach));
    }
    return (finding){bits_of(may_block), bits_of(blocks)};
}

/* Tries each suspect's first parcel, and returns how many have more. The first loop stores nothing
 * at a place that depends on what it finds, so its cache misses overlap. */
KERNEL size_t try_suspects(gs_batch *batch, gs_lifts lifts, const lines *l, pool *p, size_t count) {
    const gs_plane heights = batch->view.map->heights;
    finding findings[POOL];
    for (size_t i = 0; i < count && i < AHEAD; i++)
        locate(&heights, p, i);
    for (size_t i = 0; i < count; i++) {
        const uint32_t suspect = p->suspects[i], at = suspect >> SUSPECT_SHIFT;
        if (i + AHEAD < count)
            locate(&heights, p, i + AHEAD);
        findings[i] =
            __builtin_expect(suspect & SUSPECT_UNSURE, 0)
                ? (finding){true, false}
                : try_parcel(p->tops[i], l, p, at, p->parcels[__builtin_ctz(suspect)][at]);
    }
    const bool has_open_end = batch->view.filter->ignore_start || batch->view.filter->ignore_end;
    uint8_t *verdicts = batch->verdicts;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const finding f = findings[i];
        const uint32_t suspect = p->suspects[i], rest = suspect & (suspect - 1);
        const size_t at = suspect >> SUSPECT_SHIFT, ray = l->ray[p->parts[TAG][at] >> TAG_SHIFT];
        verdicts[ray] = f.blocks ? GS_BLOCKED : GS_CLEAR;
        p->parts[PARCELS][at] &= (uint32_t)f.may_block - 1;
        p->suspects[kept] = rest;
        kept += !f.may_block & ((rest & SUSPECT_PARCELS) != 0);
        if (__builtin_expect(f.may_block > (f.blocks & !has_open_end), 0))
            gs_volley_settle(batch, lifts, ray, true);
    }
    return kept;
}

KERNEL void keep_unfinished(pool *p) {
    size_t kept = 0;
    for (size_t at = 0, count = p->count; at < count; at += LANES) {
        const unsigned going =
            live_lanes(at, count) & bits_of(less(all(0), load(p->parts[PARCELS] + at)));
        const packing keep = packing_of(going);
#pragma GCC unroll 9
        for (part i = 0; i < PART_COUNT; i++)
            pack(p->parts[i] + kept, keep, load(p->parts[i] + at));
        kept += (size_t)__builtin_popcount(going);
    }
    p->count = kept;
}

TARGET size_t gs_volley_run_avx2(gs_batch *batch, gs_lifts lifts) {
    const gs_map *map = batch->view.map;
    const size_t whole =
        (batch->rays.count < UINT32_MAX ? batch->rays.count : UINT32_MAX) / LANES * LANES;
    lines l;
    pool p;
    for (size_t next = 0; next < whole && !gs_view_has_stopped(&batch->view);) {
        next = take_lines(batch, lifts, &l, next, whole);
        p.count = 0;
        for (size_t at = 0; at < l.count; at += LANES)
            admit(batch, lifts, &l, at, &p);
        while (p.count && !gs_view_has_stopped(&batch->view)) {
            for (size_t at = 0; at < p.count; at += LANES)
                advance(&p, at);
            read_ceilings(map, &p);
            for (size_t count = list_suspects(&p); count;)
                count = try_suspects(batch, lifts, &l, &p, count);
            keep_unfinished(&p);
        }
    }
    return whole;
}
#endif
