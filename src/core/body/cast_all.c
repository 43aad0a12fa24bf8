/* Every blocking tile that a body overlaps on its way. Slices yield them only roughly in order, so
 * each pass lists a fixed number of the earliest that are still to be visited. */
#include "core/body/cast.h"
#include "core/body/shortlist.h"
#include "core/body/swath.h"

enum {
    PASS_SIZE = 1024,
    WORK_OF_A_VISIT = 60
};

/* Lists the tiles that come next after `visited`. Their distance is `t`, or -1 from inside. */
static void collect(const gs_mover *mover, gs_near_tile visited, gs_shortlist *list) {
    gs_swath swath = gs_swath_of(mover, &list->line, true);
    gs_swath_start_at(&swath, fmax(visited.distance, 0));
    list->count = 0;
    for (gs_strip strip; gs_swath_next(&mover->view, &swath, &strip);) {
        for (gs_tile tile; gs_strip_take_first(&mover->view, &strip, &tile);) {
            gs_touch touch;
            if (!gs_mover_spend(mover, GS_WORK_OF_A_TOUCH))
                return;
            if (!gs_touch_tile(&mover->body, &list->line, tile, &touch))
                continue;
            gs_near_tile item = {tile, touch.kind == GS_TOUCH_INSIDE ? -1 : touch.t};
            if (gs_shortlist_precedes(list, visited, item))
                gs_shortlist_offer(list, item);
        }
        if (list->count == list->capacity)
            gs_swath_end_at(&swath, fmax(list->items[0].distance, 0));
    }
    gs_shortlist_sort(list);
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
        return gs_mover_verdict(&mover, false);

    gs_near_tile items[PASS_SIZE], visited = {.distance = -INFINITY};
    gs_shortlist list = {map,       gs_line_between(from, to), items, 0,
                         PASS_SIZE, mover.view.filter->meter};
    do {
        collect(&mover, visited, &list);
        for (size_t i = 0; i < list.count; i++) {
            if (!gs_mover_spend(&mover, WORK_OF_A_VISIT))
                return GS_INVALID;
            visited = items[i];
            gs_hit hit = hit_on(&mover, &list.line, visited.tile);
            if (!visit(context, &hit))
                return gs_mover_verdict(&mover, true);
        }
    } while (list.count == PASS_SIZE);
    return gs_mover_verdict(&mover, true);
}
