/* Lines of sight: one, one with all that hides it, and many. */
#include "core/sight/volley.h"
#include "core/sight/walk.h"

static bool open_view(gs_view *view, const gs_map *map, gs_point from, gs_point to,
                      const gs_filter *filter, const gs_heights *heights) {
    if (gs_view_init(view, map, filter) != GS_OK)
        return false;
    gs_view_set_ends(view, from, to);
    return gs_point_in_range(from) && gs_point_in_range(to) && gs_heights_are_valid(heights);
}

gs_verdict gs_los(const gs_map *map, gs_point from, gs_point to, const gs_filter *filter,
                  const gs_heights *heights, gs_hit *hit) {
    if (!heights)
        return gs_sweep(map, from, to, filter, hit);
    gs_view view;
    if (!open_view(&view, map, from, to, filter, heights))
        return GS_INVALID;
    gs_sightline sight = gs_sightline_between(&view, from, to, heights);
    return gs_verdict_of(&view, gs_sightline_trace(&sight, hit));
}

/* The tiles visited last. At most seven touch the events from a tile's first to its last. */
enum {
    RECENT_COUNT = 8
};

typedef struct listing {
    gs_hit_visitor *visit;
    void *context;
    gs_tile recent[RECENT_COUNT];
    size_t count;
} listing;

static bool is_new(listing *list, gs_tile tile) {
    for (size_t i = 0; i < RECENT_COUNT && i < list->count; i++)
        if (list->recent[i].x == tile.x && list->recent[i].y == tile.y)
            return false;
    list->recent[list->count++ % RECENT_COUNT] = tile;
    return true;
}

/* The quarters of `event` that lie in the same tile as `quarter`. */
static gs_quarters whole_tile(const gs_event *event, gs_quarters quarter) {
    gs_quarters column = quarter & GS_LEFT_HALF ? GS_LEFT_HALF : GS_RIGHT_HALF;
    gs_quarters row = quarter & GS_TOP_HALF ? GS_TOP_HALF : GS_BOTTOM_HALF;
    return (event->low.x == event->high.x ? GS_ALL_QUARTERS : column) &
           (event->low.y == event->high.y ? GS_ALL_QUARTERS : row);
}

static bool list_contact(listing *list, const gs_sightline *sight,
                         const gs_sight_contact *contact) {
    const gs_event *event = &contact->sides.event;
    for (gs_quarters left = contact->solid; left;) {
        gs_quarters quarter = gs_contact_pick(sight->view, &sight->line, event, left);
        gs_tile tile = gs_quarter_tile(event, quarter);
        gs_quarters own = whole_tile(event, quarter);
        left &= ~own;
        if (!gs_map_contains(sight->view->map, tile.x, tile.y) || !is_new(list, tile))
            continue;
        gs_hit hit;
        gs_sightline_describe(sight, &contact->sides, own & contact->sides.around, tile, &hit);
        if (!list->visit(list->context, &hit))
            return false;
    }
    return true;
}

gs_verdict gs_los_all(const gs_map *map, gs_point from, gs_point to, const gs_filter *filter,
                      const gs_heights *heights, gs_hit_visitor *visit, void *context) {
    if (!heights)
        return gs_sweep_all(map, from, to, filter, visit, context);
    gs_view view;
    if (!visit || !open_view(&view, map, from, to, filter, heights))
        return GS_INVALID;
    gs_sightline sight = gs_sightline_between(&view, from, to, heights);
    if (!gs_sightline_trace(&sight, NULL))
        return gs_verdict_of(&view, false);

    listing list = {.visit = visit, .context = context};
    for (gs_event event = gs_sightline_onto_map(&sight);
         gs_event_is_on_map(&event, map) && gs_meter_add(view.filter->meter, GS_SIGHT_EVENT_WORK);
         event = gs_sightline_next(&sight, &event)) {
        gs_sight_contact contact = gs_sightline_contact(&sight, &event);
        if (!list_contact(&list, &sight, &contact) || gs_time_is_end(event.time))
            break;
    }
    return gs_verdict_of(&view, true);
}

gs_status gs_los_rays(const gs_map *map, const gs_rays *rays, const gs_filter *filter,
                      const gs_heights *heights, uint8_t *verdicts, gs_hit *hits) {
    if (heights && !gs_heights_are_valid(heights))
        return GS_ERROR_SIZE;
    return gs_volley_run(map, rays, filter, (gs_lifts){heights, true}, verdicts, hits);
}
