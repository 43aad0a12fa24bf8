/* A glance, written once for every vector width: see glance_sheet.h.
 *
 * Each run of walls in a row hides a wedge, which is drawn on the rows behind it. That is exact:
 * all lengths are below 2^22 steps, so a centre that is not on a wedge's edge is more than 2^-38 of
 * a tile from it, and rounding moves the edge by less than 2^-41. NUDGE is between the two, and
 * puts the centres on an edge to the side that the corner rule asks for.
 *
 * The line to a tile, and the open tiles that could show a wall, lie in the rectangle between that
 * tile and the eye. So only the walls in those rectangles matter, and they are all in range. */
#include "core/distance.h"
#include "core/sight/glance_sheet.h"

#define NUDGE 0x1p-40
#define STEP (1.0 / GS_ONE)

enum {
    BITMAP_ROW_WORK = 1,
    MAP_ROW_WORK = 2,
    WANTED_ROW_WORK = 4,
    RUN_WORK = 8,
    /* In four rows round the eye. Among more, the beams of shadows.c soon end, and are quicker. */
    MOST_NEAR_RUNS = 16
};

/* Where the eye is in a frame. Lengths in doubles are in tiles. */
typedef struct stance {
    gs_span rows;                 /* that it touches */
    uint64_t columns;             /* the same */
    uint64_t leftward, rightward; /* the columns that are wholly to that side */
    double x;
    reals depths; /* from the eye down to the centres of the first rows */
} stance;

/* Where the wanted tiles are. */
typedef struct demand {
    uint64_t rows, columns_above, columns_below;
} demand;

KERNEL stance stance_in(const frame *f) {
    const gs_rect own = gs_tiles_touching(f->eye);
    return (stance){.rows = {own.y, own.y + own.height - 1},
                    .columns = gs_bit(own.x) | gs_bit(own.x + own.width - 1),
                    .leftward = gs_bit(own.x + own.width - 1) - 1,
                    .rightward = -gs_bit(own.x + 1),
                    .x = f->eye.x * STEP,
                    .depths = lane_numbers() + (0.5 - f->eye.y * STEP)};
}

/* The tiles that are one column further from the eye than one of `tiles`. */
KERNEL words outward(const stance *eye, words tiles) {
    return (tiles << 1 & eye->rightward) | (tiles >> 1 & eye->leftward);
}

/* For each row the next towards the eye, or itself if the eye is within it. */
KERNEL words rows_before(const uint64_t *rows, reals depths) {
    return choose(at_least(depths, 0.5), load(rows - 1),
                  choose(at_least(depths, STEP - 0.5), load(rows), load(rows + 1)));
}

/* The columns whose centres are less than `reach` from the eye's x. None is exactly that far. */
KERNEL words columns_within(const stance *eye, reals reach) {
    return columns_from(eye->x - reach) & ~columns_from(eye->x + reach);
}

/* All from the lowest of `bits` to the highest. */
KERNEL uint64_t hull_of(uint64_t bits) {
    return 2 * gs_bit(highest_bit(bits)) - (bits & -bits);
}

/* From the eye's rows to the farthest of `rows` each way. */
KERNEL gs_span rows_out_to(const stance *eye, uint64_t rows) {
    return (gs_span){gs_min(__builtin_ctzll(rows), eye->rows.first),
                     gs_max(highest_bit(rows), eye->rows.last)};
}

/* Wants the unknown tiles that may be in range. Returns whether there are any. */
KERNEL bool want_unknown(sheet *s, const frame *f, const gs_disc *disc) {
    const gs_tile own = gs_tile_holding(f->eye);
    const int32_t left = gs_max(GS_DISC_RADIUS - own.x, 0), right = left + own.x - GS_DISC_RADIUS;
    words any = {0};
    for (ptrdiff_t y = 0; y < f->height; y += LANES) {
        words wanted = ~load(s->known + y) & f->columns;
        if (disc)
            wanted &= load(disc->rows + (GS_DISC_RADIUS - own.y + y)) >> left << right;
        store(s->wanted + y, wanted);
        any |= wanted;
    }
    return lanes_in_use(any);
}

/* Drops the walls that no open tile could show. Returns the rows that still have wanted tiles. */
KERNEL uint64_t drop_buried(sheet *s, const frame *f, const stance *eye) {
    const uint64_t *walls = s->walls + LANES;
    uint64_t rows = 0;
    for (ptrdiff_t y = 0; y < f->height; y += LANES) {
        const reals depths = eye->depths + (double)y;
        const words before = rows_before(walls + y, depths), open = ~(load(walls + y) & before);
        const words exposed = open | outward(eye, open), wanted = load(s->wanted + y) & exposed;
        store(s->walls_before + y, before);
        store(s->exposed + y, exposed);
        store(s->wanted + y, wanted);
        rows |= lanes_in_use(wanted) << y;
    }
    return rows;
}

/* Rounds as gs_scene_load_range does. */
KERNEL demand drop_out_of_range(sheet *s, const stance *eye, const gs_glance *g, gs_span rows) {
    const gs_vec2 step = g->map->step;
    const double radius = gs_widened(g->range);
    words above = {0}, below = {0};
    uint64_t in_use = 0;
    for (ptrdiff_t y = rows.first & -LANES; y <= rows.last; y += LANES) {
        const reals depths = eye->depths + (double)y;
        const reals down = depths * GS_ONE * step.y, square = radius * radius - down * down;
        const reals reach = whole_part(root((square + magnitude(square)) / 2) / step.x);
        const words in_range = columns_within(eye, reach * STEP + STEP / 2);
        const words wanted = load(s->wanted + y) & in_range;
        store(s->wanted + y, wanted);
        store(s->casting + y, load(s->walls + LANES + y) & in_range);
        above |= wanted & ~at_least(depths, 0);
        below |= wanted & at_least(depths, 0);
        in_use |= lanes_in_use(wanted) << y;
    }
    return (demand){in_use, union_of_lanes(above), union_of_lanes(below)};
}

/* Narrows `casting` to the demand. Returns the rows where some of it is exposed. */
KERNEL uint64_t choose_casting(sheet *s, const stance *eye, demand d, gs_span rows) {
    const uint64_t above = hull_of(d.columns_above | eye->columns);
    const uint64_t below = hull_of(d.columns_below | eye->columns);
    uint64_t in_use = 0;
    for (ptrdiff_t y = rows.first & -LANES; y <= rows.last; y += LANES) {
        const reals depths = eye->depths + (double)y;
        const words hull =
            (at_least(depths, STEP - 0.5) & below) | (~at_least(depths, 0.5) & above);
        const words casting = load(s->casting + y) & hull;
        store(s->casting + y, casting);
        in_use |= lanes_in_use(casting & load(s->exposed + y)) << y;
    }
    return in_use & gs_short_span(rows);
}

KERNEL bool is_cluttered(const sheet *s, const stance *eye, gs_span rows) {
    int runs = 0;
#pragma GCC unroll 4
    for (int32_t i = -2; i < 2; i++) {
        const uint64_t walls =
            s->casting[gs_min(gs_max(eye->rows.last + i, rows.first), rows.last)];
        runs += __builtin_popcountll(walls & ~(walls << 1));
    }
    return runs > MOST_NEAR_RUNS;
}

/* In a row that the eye touches, it sees as far as the first wall each way. */
KERNEL uint64_t beyond_first_walls(const stance *eye, uint64_t walls) {
    const uint64_t right = walls & eye->rightward, left = walls & eye->leftward;
    return (right ^ -right) | (gs_bit(highest_bit(left | 1)) - 1);
}

/* Starts `hidden` with what no wedge covers: the eye's rows, and the walls that a line shallower
 * than a diagonal reaches through a neighbour in their own run. Where strict stops a diagonal by
 * that neighbour alone, the wall's face is in view anyway. */
KERNEL void begin_shadows(sheet *s, const stance *eye, gs_span rows) {
    const uint64_t *walls = s->walls + LANES;
    uint64_t *hidden = s->hidden + LANES;
    ptrdiff_t y = rows.first & -LANES;
    store(hidden + y - LANES, (words){0});
    for (; y <= rows.last; y += LANES) {
        const reals depths = eye->depths + (double)y;
        const words own = load(walls + y),
                    steep = columns_within(eye, magnitude(depths) + STEP / 2);
        store(hidden + y, own & outward(eye, own) & ~steep);
    }
    store(hidden + y, (words){0});
    hidden[eye->rows.first] |= beyond_first_walls(eye, walls[eye->rows.first]);
    hidden[eye->rows.last] |= beyond_first_walls(eye, walls[eye->rows.last]);
}

/* Everything about one side of the eye, above or below it. */
typedef struct half {
    int32_t direction, own_row, last_row;
    uint64_t always_closed, closed_at_joins; /* by the corner rule: all ones, or 0 */
} half;

/* In steps. */
KERNEL int32_t centre_depth(const frame *f, const half *h, int32_t y) {
    return (y * GS_ONE + GS_ONE / 2 - f->eye.y) * h->direction;
}

/* The edge at the left of `column`. `side` is -1 at a run's left end and 1 at its right. An end
 * that faces the eye bounds the wedge by its far corner. The edge itself is hidden if the rule
 * makes that corner solid, which may depend on the tile diagonally opposite. */
KERNEL gs_edge edge_of(const sheet *s, const frame *f, const stance *eye, const half *h, int32_t y,
                       int32_t column, int32_t side) {
    const int32_t run = column * GS_ONE - f->eye.x, is_far = -(run * side < 0);
    const int32_t near = centre_depth(f, h, y) - GS_ONE / 2;
    const int32_t depth = gs_max(near + (GS_ONE & is_far), 1);
    const uint64_t opposite = s->walls[LANES + y - h->direction * (is_far | 1)] << (side < 0);
    const uint64_t closed = h->always_closed | (opposite & h->closed_at_joins);
    const double nudges[2] = {-side * NUDGE, side * NUDGE};
    return (gs_edge){(double)run / depth, eye->x + nudges[closed >> column & 1]};
}

/* Draws the wedges of the runs in `rows`, and returns the work. */
KERNEL int32_t cast_half(sheet *s, const frame *f, const stance *eye, const half *h,
                         uint64_t rows) {
    uint64_t *hidden = s->hidden + LANES;
    int32_t work = 0;
    /* One loop for rows and their runs, as the end of an inner one would be mispredicted. */
    for (uint64_t done = 0; rows;) {
        const int32_t y = __builtin_ctzll(rows);
        const uint64_t left = s->casting[y] & ~done, past = left + (left & -left);
        const uint64_t run = left & ~past, has_more = -(uint64_t)((left & past) != 0);
        done = (done | run) & has_more;
        rows &= (rows - 1) | has_more;

        const gs_wedge wedge = {.low = edge_of(s, f, eye, h, y, __builtin_ctzll(left), -1),
                                .high = edge_of(s, f, eye, h, y, __builtin_ctzll(past), 1),
                                .depth = centre_depth(f, h, y) * STEP,
                                .first_columns =
                                    ~hull_of(run | eye->columns) & -(uint64_t)(y != h->own_row)};
        draw_wedge(&wedge, hidden, y, h->last_row, h->direction);
        work += RUN_WORK + (h->last_row - y) * h->direction;
    }
    return work;
}

KERNEL void cast_shadows(sheet *s, const frame *f, const stance *eye, const gs_glance *g,
                         gs_span rows, uint64_t casting_rows) {
    const uint64_t always = -(uint64_t)(g->corners == GS_CORNERS_STRICT);
    const uint64_t at_joins = -(uint64_t)(g->corners == GS_CORNERS_GRAZE);
    const half above = {-1, eye->rows.first, rows.first, always, at_joins};
    const half below = {1, eye->rows.last, rows.last, always, at_joins};
    begin_shadows(s, eye, rows);
    int32_t work = cast_half(s, f, eye, &above, casting_rows & (2 * gs_bit(above.own_row) - 1));
    work += cast_half(s, f, eye, &below, casting_rows & -gs_bit(below.own_row));
    gs_meter_add(g->meter, (uint64_t)work);
}

/* Leaves in `wanted` what is in view, by the rules of faces.c. */
KERNEL void drop_hidden(sheet *s, const stance *eye, gs_span rows) {
    const uint64_t *hidden = s->hidden + LANES;
    for (ptrdiff_t y = rows.first & -LANES; y <= rows.last; y += LANES) {
        const reals depths = eye->depths + (double)y;
        const words walls = load(s->walls + LANES + y), before = load(s->walls_before + y);
        const words lit = ~load(hidden + y);
        const words faces = walls & ~before & ~rows_before(hidden + y, depths);
        const words shown = faces | outward(eye, lit & ~walls) | (outward(eye, faces) & before);
        store(s->wanted + y, load(s->wanted + y) & (lit | (walls & shown)));
    }
}

/* Tries the cheapest reasons first for which the viewer may add nothing. */
KERNEL bool run_glance(const gs_glance *g) {
    frame f;
    sheet s;
    if (!set_frame(&f, g))
        return false;
    gs_meter_add(g->meter, BITMAP_ROW_WORK * (uint64_t)f.height);
    read_bitmap(&s, &f);
    if (!(g->disc ? want_unknown(&s, &f, g->disc) : want_unknown(&s, &f, NULL)))
        return true;
    if (!g->is_plain)
        return false;

    gs_meter_add(g->meter, MAP_ROW_WORK * (uint64_t)f.height);
    const stance eye = stance_in(&f);
    read_walls(&s, &f, g);
    if ((s.walls[LANES + eye.rows.first] | s.walls[LANES + eye.rows.last]) & eye.columns)
        return false;
    const uint64_t exposed_rows = drop_buried(&s, &f, &eye);
    if (!exposed_rows)
        return true;

    gs_span rows = rows_out_to(&eye, exposed_rows);
    gs_meter_add(g->meter, WANTED_ROW_WORK * (uint64_t)(rows.last + 1 - rows.first));
    const demand d = drop_out_of_range(&s, &eye, g, rows);
    if (!d.rows)
        return true;
    rows = rows_out_to(&eye, d.rows);
    const uint64_t casting_rows = choose_casting(&s, &eye, d, rows);
    if (casting_rows) {
        if (is_cluttered(&s, &eye, rows))
            return false;
        cast_shadows(&s, &f, &eye, g, rows, casting_rows);
        drop_hidden(&s, &eye, rows);
    }
    write_bitmap(&s, &f, rows);
    return true;
}
