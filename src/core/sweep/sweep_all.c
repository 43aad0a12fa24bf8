/* Every blocking tile on a segment: one step for each event within the map. */
#include "core/sweep/contact.h"
#include "core/sweep/trace.h"

/* The quarters of `event` that lie in `tile`. */
static gs_quarters quarters_in(const gs_event *event, gs_tile tile) {
    gs_quarters columns = (tile.x == event->low.x ? GS_LEFT_HALF : 0U) |
                          (tile.x == event->high.x ? GS_RIGHT_HALF : 0U);
    gs_quarters rows = (tile.y == event->low.y ? GS_TOP_HALF : 0U) |
                       (tile.y == event->high.y ? GS_BOTTOM_HALF : 0U);
    return columns & rows;
}

/* Visits the tiles of `contact` that are new. A tile touches at most two events, which follow each
 * other, so only `previous` can have had it. */
static bool visit_contact(const gs_view *view, const gs_line *line, const gs_contact *contact,
                          const gs_contact *previous, gs_hit_visitor *visit, void *context) {
    const gs_event *event = &contact->event;
    for (gs_quarters left = contact->solid; left;) {
        gs_tile tile = gs_quarter_tile(event, gs_contact_pick(view, line, event, left));
        gs_quarters own = quarters_in(event, tile);
        left &= ~own;
        if (!gs_map_contains(view->map, tile.x, tile.y) ||
            previous->solid & quarters_in(&previous->event, tile))
            continue;
        gs_hit hit;
        gs_contact_describe(view, line, contact, own, tile, &hit);
        if (!visit(context, &hit))
            return false;
    }
    return true;
}

static bool touches_map(const gs_map *map, const gs_event *event) {
    return event->high.x >= 0 && event->high.y >= 0 && event->low.x < map->def.width &&
           event->low.y < map->def.height;
}

gs_verdict gs_sweep_all(const gs_map *map, gs_point from, gs_point to, const gs_filter *filter,
                        gs_hit_visitor *visit, void *context) {
    gs_verdict verdict = visit ? gs_sweep(map, from, to, filter, NULL) : GS_INVALID;
    gs_view view;
    if (verdict != GS_BLOCKED || gs_view_init(&view, map, filter) != GS_OK)
        return verdict;
    gs_view_set_ends(&view, from, to);

    gs_line line = gs_line_between(from, to);
    gs_event event = gs_line_at(&line, gs_line_entry(&line, gs_map_bounds(map)));
    gs_contact previous = {0};
    while (touches_map(map, &event) && gs_meter_add(view.filter->meter, GS_EVENT_WORK)) {
        gs_contact contact = gs_contact_at(&view, &line, &event);
        if (!visit_contact(&view, &line, &contact, &previous, visit, context) ||
            gs_time_is_end(event.time))
            break;
        previous = contact;
        event = gs_line_next(&line, &event);
    }
    return gs_verdict_of(&view, true);
}
