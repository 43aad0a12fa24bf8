/* The walk of trace.c on many rays at once, written once for every vector width. The including file
 * defines LANES, the types `ints`, `floats` and `mask`, and the operations on them.
 *
 * A pool holds the rays in flight as one array for each field. A pass reads every ray's skip entry,
 * makes one jump, and packs the unfinished rays to the front; new rays then top the pool up, so
 * lanes stay full however unequal the rays are. Entries are read with scalar loads: through two
 * levels of pages that is quicker than gathers.
 *
 * The walk is exact. Rays lie within the map, so lengths are below 2^30 and so is every true
 * remainder; products may wrap, but their differences come out right. Floats only guess a quotient
 * of at most GS_SKIP_CAP + 1, to well within one half, and the integer remainder corrects the
 * guess. A ray that needs the corner rule is handed to the scalar sweep at the tile that it has
 * reached. */
#include "core/map/skip.h"
#include "core/sweep/lanes.h"

enum {
    POOL = 256
};

/* The low bits of a ray's tag; GS_SKIP_LEFTWARD and GS_SKIP_UPWARD are among them. */
enum {
    TAG_SKIP_START = 1,
    TAG_UNSURE = 2,
    TAG_STEEP = 16,
    TAG_INDEX_SHIFT = 8
};

typedef struct pool {
    _Alignas(ints) uint32_t tile[POOL + LANES];
    uint32_t remaining[POOL + LANES], offset[POOL + LANES], tag[POOL + LANES];
    uint32_t du[POOL + LANES], dv[POOL + LANES];
    union { /* to save stack, as new rays are taken between passes */
        struct {
            uint32_t entry[POOL + LANES], stopped_tag[POOL + LANES], stopped_tile[POOL + LANES];
        };
        uint32_t snapped[4 * POOL];
    };
    size_t count, stopped_count;
} pool;

typedef struct axes {
    ints length, fraction, tile, remaining;
    mask backward;
} axes;

KERNEL mask has_flag(ints tag, uint32_t flag) {
    return equal(tag & flag, all(flag));
}

KERNEL ints flag_if(mask condition, uint32_t flag) {
    return choose(condition, all(flag), all(0));
}

KERNEL axes axes_between(ints from, ints to) {
    axes a = {.backward = less(to, from)};
    a.length = choose(a.backward, from - to, to - from);
    a.fraction = choose(a.backward, -from, from) & GS_FRACTION_MASK;
    a.tile = choose(a.backward, from - 1, from) >> GS_FRACTION_BITS;
    a.remaining = (larger(a.fraction + a.length, all(1)) - 1) >> GS_FRACTION_BITS;
    return a;
}

/* floor((fv * du - fu * dv) / GS_ONE), from 16-bit halves so that no product loses bits. */
KERNEL ints first_offset(ints fu, ints fv, ints du, ints dv) {
    ints plus = fv * (du & GS_FRACTION_MASK), minus = fu * (dv & GS_FRACTION_MASK);
    ints borrow = ((plus & GS_FRACTION_MASK) - (minus & GS_FRACTION_MASK)) >> 31;
    return fv * (du >> GS_FRACTION_BITS) - fu * (dv >> GS_FRACTION_BITS) +
           (plus >> GS_FRACTION_BITS) - (minus >> GS_FRACTION_BITS) - borrow;
}

/* The lanes whose ends are in the map and need no corner rule. */
KERNEL unsigned walkable_lanes(const gs_view *view, const ends *e) {
    const gs_filter *filter = view->filter;
    unsigned lanes = both_within(e->ax, e->bx, view->map->def.width) &
                     both_within(e->ay, e->by, view->map->def.height);
    ints ax = e->ax & GS_FRACTION_MASK, ay = e->ay & GS_FRACTION_MASK;
    ints bx = e->bx & GS_FRACTION_MASK, by = e->by & GS_FRACTION_MASK;
    if (filter->corners == GS_CORNERS_STRICT || filter->ignore_start || filter->ignore_end)
        return lanes & ~bits_of(is_zero(smaller(smaller(ax, ay), smaller(bx, by))));

    /* An end on an edge is solid only if the walk's own tile blocks; a vertex may be a join. */
    unsigned on_vertex = lanes & bits_of(is_zero(smaller(ax | ay, bx | by)));
    for (; on_vertex; on_vertex &= on_vertex - 1) {
        int i = __builtin_ctz(on_vertex);
        if (gs_view_point_is_solid(view, (gs_point){(int32_t)e->ax[i], (int32_t)e->ay[i]}) ||
            gs_view_point_is_solid(view, (gs_point){(int32_t)e->bx[i], (int32_t)e->by[i]}))
            lanes &= ~(1U << i);
        else
            gs_meter_add(filter->meter, GS_VERTEX_WORK);
    }
    return lanes;
}

/* Asks for the skip entries of a vector of tiles, all in the map. */
KERNEL void locate_entries(void **const *pages, ints tiles, const uint16_t **entries) {
    places at;
    find_places(&at, tiles & LOW_HALF, tiles >> HALF);
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        const gs_layer_page *page = pages[at.page_y[i]][at.page_x[i]];
        entries[i] = &page->skip[at.cell[i]];
        gs_prefetch(entries[i]);
    }
}

/* Adds the rays from number `first` on at `at`, and returns how many it could. */
KERNEL size_t admit(gs_batch *batch, const ends *e, size_t first, pool *p, size_t at) {
    const unsigned walkable = walkable_lanes(&batch->view, e);
    axes x = axes_between(e->ax, e->bx), y = axes_between(e->ay, e->by);
    mask steep = less(x.length, y.length);
    ints du = larger(x.length, y.length), dv = smaller(x.length, y.length);
    ints offset = first_offset(choose(steep, y.fraction, x.fraction),
                               choose(steep, x.fraction, y.fraction), du, dv);
    ints tag = (lane_numbers() + (uint32_t)first) << TAG_INDEX_SHIFT | flag_if(steep, TAG_STEEP) |
               flag_if(x.backward, GS_SKIP_LEFTWARD) | flag_if(y.backward, GS_SKIP_UPWARD) |
               (batch->view.filter->ignore_start ? TAG_SKIP_START : 0U);
    store(p->tile + at, x.tile | y.tile << HALF);
    store(p->remaining + at, x.remaining | y.remaining << HALF);
    store(p->offset + at, offset);
    store(p->du + at, du);
    store(p->dv + at, dv);
    store(p->tag + at, tag);
    /* A branch lets the next rays begin before these are judged. */
    if (__builtin_expect(walkable == ALL_LANES, 1))
        return LANES;

    uint32_t *const parts[] = {p->tile, p->remaining, p->offset, p->du, p->dv, p->tag};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        pack(parts[i] + at, packing_of(walkable), load(parts[i] + at));
    for (unsigned rest = walkable ^ ALL_LANES; rest; rest &= rest - 1)
        gs_batch_settle(batch, first + (size_t)__builtin_ctz(rest), NULL);
    return (size_t)__builtin_popcount(walkable);
}

/* Adds up to `left` rays from number `first` on, and reads every ray's entry. The cache misses
 * overlap the work on new rays. Returns how many rays it took, settled ones included. */
KERNEL size_t top_up(gs_batch *batch, pool *p, size_t first, size_t left) {
    void **const *pages = batch->view.layer->pages.rows;
    const size_t vacant = (POOL - p->count) / LANES * LANES, taken = left < vacant ? left : vacant;
    const void *snapped = snap_rays(batch, first, taken, p->snapped);
    const uint16_t *entries[POOL + LANES];
    size_t count = p->count, located = 0;
    for (size_t i = 0; i < taken; i += LANES) {
        if (located + LANES <= count) {
            locate_entries(pages, load(p->tile + located), entries + located);
            located += LANES;
        }
        const ends e = read_ends(snapped, i);
        count += admit(batch, &e, first + i, p, count);
    }
    /* Idle lanes walk from tile 0,0 to nowhere. */
    uint32_t *const parts[] = {p->tile, p->remaining, p->offset, p->du, p->dv, p->tag, p->entry};
#pragma GCC unroll 7
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        store(parts[i] + count, all(0));
    for (; located < count; located += LANES)
        locate_entries(pages, load(p->tile + located), entries + located);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        p->entry[i] = *entries[i];
    p->count = count;
    return taken;
}

/* `plain` is a constant: without strict, ignore_start and ignore_end, their tests compile away. */
KERNEL void jump(pool *p, const gs_filter *filter, bool plain) {
    const bool strict = !plain && filter->corners == GS_CORNERS_STRICT;
    const uint32_t last_tile_side = !plain && filter->ignore_end;
    size_t count = p->count, kept = 0, stopped = 0;
    for (size_t i = 0; i < count; i += LANES) {
        ints tile = load(p->tile + i), remaining = load(p->remaining + i), tag = load(p->tag + i);
        ints offset = load(p->offset + i), du = load(p->du + i), dv = load(p->dv + i);
        ints code =
            load(p->entry + i) >> (tag & (GS_SKIP_LEFTWARD | GS_SKIP_UPWARD)) & GS_SKIP_CODE_MASK;
        ints side = larger(code, 4 * code - GS_SKIP_BIAS);
        if (!plain) {
            side =
                larger(side, (tag & TAG_SKIP_START) | flag_if(is_zero(remaining), last_tile_side));
            tag &= ~(uint32_t)TAG_SKIP_START;
        }

        ints rows = nearest((to_floats(offset) + to_floats(side) * to_floats(dv)) *
                            rough_reciprocal(to_floats(du)));
        ints rest = offset + side * dv - rows * du;
        mask too_many = less(rest, all(0));
        rows = choose(too_many, rows - 1, rows);
        rest = choose(too_many, rest + du, rest);
        mask through_bottom = equal(rows, side), steep = has_flag(tag, TAG_STEEP);
        ints columns = choose(through_bottom, side - 1, side);
        ints across = choose(steep, rows, columns), down = choose(steep, columns, rows) << HALF;

        unsigned live = live_lanes(i, count);
        live &= ~bits_of(less(larger(remaining & LOW_HALF, remaining >> HALF), side));
        mask stops = is_zero(side), unsure = is_zero(offset + dv);
        if (strict) {
            unsure = less(all(0), side) & is_zero(rest);
            stops |= unsure;
        }
        unsigned stopping = live & bits_of(stops), going = live & ~stopping;

        packing stop = packing_of(stopping), keep = packing_of(going);
        pack(p->stopped_tag + stopped, stop, tag | flag_if(unsure, TAG_UNSURE));
        pack(p->stopped_tile + stopped, stop, tile);
        stopped += (size_t)__builtin_popcount(stopping);
        pack(p->tile + kept, keep,
             tile + choose(has_flag(tag, GS_SKIP_LEFTWARD), -across, across) +
                 choose(has_flag(tag, GS_SKIP_UPWARD), -down, down));
        pack(p->remaining + kept, keep, remaining - across - down);
        pack(p->offset + kept, keep, choose(through_bottom, rest - dv, rest));
        pack(p->du + kept, keep, du);
        pack(p->dv + kept, keep, dv);
        pack(p->tag + kept, keep, tag);
        kept += (size_t)__builtin_popcount(going);
    }
    p->count = kept;
    p->stopped_count = stopped;
}

KERNEL void settle_stopped(gs_batch *batch, const pool *p) {
    uint32_t always = batch->hits || batch->view.filter->ignore_count ? TAG_UNSURE : 0;
    uint8_t *verdicts = batch->verdicts;
    for (size_t i = 0, count = p->stopped_count; i < count; i++) {
        uint32_t tag = p->stopped_tag[i] | always;
        verdicts[tag >> TAG_INDEX_SHIFT] = GS_BLOCKED;
        if (__builtin_expect(tag & TAG_UNSURE, 0)) {
            gs_tile tile = {(int32_t)(p->stopped_tile[i] & LOW_HALF),
                            (int32_t)(p->stopped_tile[i] >> HALF)};
            gs_batch_settle(batch, tag >> TAG_INDEX_SHIFT, &tile);
        }
    }
}

KERNEL void run_kernel(gs_batch *batch) {
    const gs_filter *filter = batch->view.filter;
    bool plain =
        filter->corners != GS_CORNERS_STRICT && !filter->ignore_start && !filter->ignore_end;
    size_t next = 0, whole = batch->rays.count / LANES * LANES;
    pool p;
    p.count = 0;
    while (next < whole || p.count) {
        size_t in_flight = p.count;
        next += top_up(batch, &p, next, whole - next);
        if (!gs_meter_add(filter->meter,
                          GS_RAY_WORK * (p.count - in_flight) + GS_JUMP_WORK * p.count))
            return;
        if (plain)
            jump(&p, filter, true);
        else
            jump(&p, filter, false);
        settle_stopped(batch, &p);
    }
    for (; next < batch->rays.count; next++)
        gs_batch_settle(batch, next, NULL);
}
