/* Every blocking tile that a body overlaps on its way. Lanes yield them only roughly in order, so
 * each pass keeps the earliest that are still to be visited in a heap of fixed size. */
#include "core/body/cast.h"
#include "core/body/lanes.h"

enum {
    PASS_SIZE = 1024
};

typedef struct entry {
    double t; /* negative if the body starts in the tile */
    gs_tile tile;
} entry;

typedef struct pass {
    const gs_mover *mover;
    gs_line line;
    entry visited; /* the last of the pass before */
    size_t count;
    entry heap[PASS_SIZE]; /* the latest is first */
} pass;

static bool is_before(const pass *p, entry a, entry b) {
    const gs_map *map = p->mover->view.map;
    if (a.t != b.t)
        return a.t < b.t;
    return gs_tile_rank(map, &p->line, a.tile) < gs_tile_rank(map, &p->line, b.tile);
}

static void replace_latest(pass *p, size_t count, entry item) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_before(p, p->heap[child], p->heap[child + 1]);
        if (!is_before(p, item, p->heap[child]))
            break;
        p->heap[at] = p->heap[child];
    }
    p->heap[at] = item;
}

static void offer(pass *p, entry item) {
    if (!is_before(p, p->visited, item))
        return;
    if (p->count < PASS_SIZE) {
        size_t at = p->count++;
        for (; at > 0 && is_before(p, p->heap[(at - 1) / 2], item); at = (at - 1) / 2)
            p->heap[at] = p->heap[(at - 1) / 2];
        p->heap[at] = item;
    } else if (is_before(p, item, p->heap[0])) {
        replace_latest(p, p->count, item);
    }
}

/* Leaves the heap's array sorted, earliest first. */
static void collect(pass *p) {
    const gs_view *view = &p->mover->view;
    gs_lanes lanes = gs_lanes_of(p->mover, &p->line, true);
    gs_lanes_start_at(&lanes, fmax(p->visited.t, 0));
    p->count = 0;
    for (gs_strip strip; gs_lanes_next(view, &lanes, &strip);) {
        gs_touch touch;
        for (gs_tile tile; gs_strip_take_first(view, &strip, &tile);)
            if (gs_touch_tile(&p->mover->body, &p->line, tile, &touch))
                offer(p, (entry){touch.kind == GS_TOUCH_INSIDE ? -1 : touch.t, tile});
        if (p->count == PASS_SIZE)
            gs_lanes_end_at(&lanes, fmax(p->heap[0].t, 0));
    }
    for (size_t left = p->count; left-- > 1;) {
        entry latest = p->heap[0];
        replace_latest(p, left, p->heap[left]);
        p->heap[left] = latest;
    }
}

static gs_hit hit_on(const gs_mover *mover, const gs_line *line, gs_tile tile) {
    gs_touch touch;
    gs_touch_tile(&mover->body, line, tile, &touch);
    gs_vec2 round_normal = {0, 0};
    if (touch.kind == GS_TOUCH_ROUND)
        round_normal = gs_touch_round_normal(mover, line, &touch);
    gs_hit hit;
    gs_touch_describe(mover, line, &touch, touch.kind, round_normal, &hit);
    return hit;
}

gs_verdict gs_body_sweep_all(const gs_map *map, const gs_body *body, gs_point from, gs_point to,
                             const gs_filter *filter, gs_hit_visitor *visit, void *context) {
    gs_mover mover;
    if (!visit || gs_mover_init(&mover, map, body, from, to, filter) != GS_OK)
        return GS_INVALID;
    if (mover.body.shape == GS_SHAPE_POINT)
        return gs_sweep_all(map, from, to, filter, visit, context);
    if (!gs_cast(&mover, from, to, NULL))
        return GS_CLEAR;

    pass p; /* not cleared: the heap is large */
    p.mover = &mover;
    p.line = gs_line_between(from, to);
    p.visited = (entry){.t = -INFINITY};
    do {
        collect(&p);
        for (size_t i = 0; i < p.count; i++) {
            p.visited = p.heap[i];
            gs_hit hit = hit_on(&mover, &p.line, p.visited.tile);
            if (!visit(context, &hit))
                return GS_BLOCKED;
        }
    } while (p.count == PASS_SIZE);
    return GS_BLOCKED;
}
