/* Where a body goes when a building has been placed on it.
 *
 * The nearest free place may lie beyond some other wall. So the body walks out instead, in a view
 * without the obstacles that it is in: from post to post, half a tile apart, for as long as it does
 * not fit in the true view. Of the free places that it passes, the nearest to the start wins. Every
 * step is a sweep, so no wall is crossed; and a box that can pass a gap at all can do so on posts.
 */
#include "core/body/cast.h"
#include "core/body/extent.h"

enum {
    POST_BITS = GS_FRACTION_BITS - 1,
    POST_SPACING = 1 << POST_BITS,
    SIDE = 256, /* posts, so that the walk ends 64 tiles from the start */
    WORDS = SIDE * SIDE / 64,
    /* A client's rounding can leave a body this far in a wall that it only leans on. */
    GRAZE = GS_ONE / 256,
    WORK_OF_A_POST = 60,
    WORK_OF_A_WALK = 1000
};

typedef struct walk {
    const gs_mover *mover;
    gs_mover walker; /* sees no obstacle that the mover is in */
    gs_filter filter;
    const char *ignored[GS_MAX_IGNORED];
    gs_point start;
    gs_spot best;
} walk;

/* Sets of posts, row by row. */
typedef struct posts {
    gs_tile first; /* in half tiles */
    uint64_t reached[WORDS], waiting[WORDS];
    int lowest_waiting; /* no word before this has one */
} posts;

static gs_body without_rim(gs_body body) {
    body.half_width -= gs_min(body.half_width / 2, GRAZE);
    body.half_height -= gs_min(body.half_height / 2, GRAZE);
    return body;
}

/* False if even the mover's centre is in a wall that is no obstacle. */
static bool choose_walker(walk *w) {
    const gs_view *view = &w->mover->view;
    const gs_body core = without_rim(w->mover->body);
    const gs_obstacle *own[GS_MAX_IGNORED];
    size_t given = view->filter->ignore_count, room = GS_MAX_IGNORED - given;
    size_t count = gs_body_obstacles(view, &core, w->start, own, room);
    if (count > room)
        return false;
    for (size_t i = 0; i < given + count; i++)
        w->ignored[i] = i < given ? view->filter->ignore[i] : own[i - given]->id;
    w->filter = *view->filter;
    w->filter.ignore = w->ignored;
    w->filter.ignore_count = given + count;
    if (w->mover->body.shape != GS_SHAPE_POINT)
        w->filter.corners = GS_CORNERS_GRAZE;
    if (gs_view_init(&w->walker.view, view->map, &w->filter) != GS_OK)
        return false;
    w->walker.view.start = view->start;
    w->walker.view.end = view->end;
    const gs_body bodies[] = {w->mover->body, core, {0}};
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        w->walker.body = bodies[i];
        if (gs_mover_fits(&w->walker, w->start))
            return true;
    }
    return false;
}

static double squared_distance(const walk *w, gs_point point) {
    return gs_distance_squared(w->mover->view.map, w->start, point);
}

static void offer(walk *w, gs_point point) {
    gs_point best = w->best.point;
    double squared = squared_distance(w, point), least = squared_distance(w, best);
    bool wins_a_tie = point.y != best.y ? point.y < best.y : point.x < best.x;
    if (w->best.found && (squared > least || (squared == least && !wins_a_tie)))
        return;
    w->best.found = true;
    w->best.point = point;
    w->best.distance = sqrt(squared);
}

static gs_interval within_a_post(int32_t at) {
    return (gs_interval){gs_max64((int64_t)at - POST_SPACING, -GS_MAX_STEPS),
                         gs_min64((int64_t)at + POST_SPACING, GS_MAX_STEPS)};
}

/* From a place where the mover does not fit: offers the best free place close by, and goes on to
 * each post there. */
static void look_round(walk *w, posts *p, gs_point from) {
    gs_extent extent = {within_a_post(from.x), within_a_post(from.y)};
    double bound = w->best.found ? squared_distance(w, w->best.point) : INFINITY;
    gs_spot spot = gs_extent_nearest_free(w->mover, extent, w->start, bound);
    w->best.work += spot.work;
    if (spot.found && gs_mover_passes(&w->walker, from, spot.point))
        offer(w, spot.point);

    for (int64_t y = (extent.y.low + POST_SPACING - 1) >> POST_BITS;
         y <= extent.y.high >> POST_BITS; y++) {
        for (int64_t x = (extent.x.low + POST_SPACING - 1) >> POST_BITS;
             x <= extent.x.high >> POST_BITS; x++) {
            int32_t column = (int32_t)x - p->first.x, row = (int32_t)y - p->first.y;
            if (!gs_rect_contains((gs_rect){0, 0, SIDE, SIDE}, column, row))
                continue;
            int word = (row * SIDE + column) / 64;
            uint64_t bit = (uint64_t)1 << column % 64;
            gs_point post = {(int32_t)(x * POST_SPACING), (int32_t)(y * POST_SPACING)};
            if (p->reached[word] & bit || !gs_mover_passes(&w->walker, from, post))
                continue;
            p->reached[word] |= bit;
            p->waiting[word] |= bit;
            p->lowest_waiting = gs_min(p->lowest_waiting, word);
        }
    }
}

static bool take_waiting(posts *p, gs_point *post) {
    while (p->lowest_waiting < WORDS && !p->waiting[p->lowest_waiting])
        p->lowest_waiting++;
    if (p->lowest_waiting == WORDS)
        return false;
    uint64_t *word = &p->waiting[p->lowest_waiting];
    int index = p->lowest_waiting * 64 + __builtin_ctzll(*word);
    *word &= *word - 1;
    *post = (gs_point){(p->first.x + index % SIDE) * POST_SPACING,
                       (p->first.y + index / SIDE) * POST_SPACING};
    return true;
}

/* Apart, so that the common case does not pay for its stack frame. */
__attribute__((noinline)) static void walk_out(walk *w) {
    posts p = {.first = {(w->start.x >> POST_BITS) - SIDE / 2 + 1,
                         (w->start.y >> POST_BITS) - SIDE / 2 + 1},
               .lowest_waiting = WORDS};
    gs_mover_spend(w->mover, WORK_OF_A_WALK);
    look_round(w, &p, w->start);
    for (gs_point post; take_waiting(&p, &post) && gs_mover_spend(w->mover, WORK_OF_A_POST);) {
        if (gs_mover_fits(w->mover, post))
            offer(w, post);
        else
            look_round(w, &p, post);
    }
}

gs_spot gs_mover_push_out(const gs_mover *mover, gs_point at) {
    gs_spot nearest = gs_mover_nearest_free(mover, at, INFINITY);
    /* Member by member, as it is large. */
    walk w;
    w.mover = mover;
    w.start = at;
    w.best = (gs_spot){.point = at, .work = nearest.work};
    if (!nearest.found || !choose_walker(&w) || gs_mover_passes(&w.walker, at, nearest.point))
        return nearest;
    walk_out(&w);
    nearest.work = w.best.work;
    return w.best.found ? w.best : nearest;
}
