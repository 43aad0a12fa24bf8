#include <gridsweep/ground.h>

#include "core/body/body.h"
#include "core/sweep/line.h"

enum {
    WORK_OF_AN_EVENT = 32
};

/* What the foot has met so far. */
typedef struct tread {
    const gs_map *map;
    gs_meter *meter;
    gs_tile_visitor *visit; /* NULL once it has had enough */
    void *context;
    int64_t reach;          /* the highest top that may be stood on */
    int64_t highest, floor; /* of all tops, and of those within reach; INT64_MIN if none */
} tread;

static gs_rect tiles_at(const gs_event *event) {
    return (gs_rect){event->low.x, event->low.y, event->high.x - event->low.x + 1,
                     event->high.y - event->low.y + 1};
}

static void tread_on_tile(tread *t, gs_tile tile) {
    int32_t top = gs_map_height(t->map, tile.x, tile.y);
    t->highest = gs_max64(t->highest, top);
    if (top <= t->reach)
        t->floor = gs_max64(t->floor, top);
    if (t->visit && !t->visit(t->context, tile))
        t->visit = NULL;
}

/* A tile touches only events that follow each other, so only `previous` can have had it. */
static void tread_on_event(tread *t, const gs_line *line, gs_rect tiles, gs_rect previous) {
    for (int32_t j = 0; j < tiles.height; j++) {
        for (int32_t i = 0; i < tiles.width; i++) {
            gs_tile tile = {tiles.x + (line->dx < 0 ? tiles.width - 1 - i : i),
                            tiles.y + (line->dy < 0 ? tiles.height - 1 - j : j)};
            if (!gs_rect_contains(previous, tile.x, tile.y))
                tread_on_tile(t, tile);
        }
    }
}

static void tread_on_line(tread *t, const gs_line *line) {
    gs_rect bounds = gs_map_bounds(t->map), previous = {0};
    for (gs_event event = gs_line_at(line, gs_line_entry(line, bounds));;
         event = gs_line_next(line, &event)) {
        gs_rect tiles = gs_rect_intersection(tiles_at(&event), bounds);
        tread_on_event(t, line, tiles, previous);
        if (!gs_meter_add(t->meter, WORK_OF_AN_EVENT) || gs_rect_is_empty(tiles) ||
            gs_time_is_end(event.time))
            return;
        previous = tiles;
    }
}

gs_status gs_ground(const gs_map *map, const gs_foot *foot, gs_tile_visitor *visit, void *context,
                    gs_footing *footing) {
    if (!map || !foot || !footing)
        return GS_ERROR_ARGUMENT;
    if (!gs_point_in_range(foot->from) || !gs_point_in_range(foot->to) ||
        !gs_steps_in_range(foot->z))
        return GS_ERROR_COORDINATE;
    if (foot->step < 0 || foot->skin < 0 || foot->fall < 0)
        return GS_ERROR_SIZE;

    tread t = {map,       foot->meter, visit, context, (int64_t)foot->z + foot->step,
               INT64_MIN, INT64_MIN};
    gs_line line = gs_line_between(foot->from, foot->to);
    tread_on_line(&t, &line);
    if (gs_meter_has_stopped(foot->meter))
        return GS_ERROR_STOPPED;

    int64_t dropped = foot->z - gs_min64(foot->fall, 2 * GS_MAX_STEPS), rest = t.floor + foot->skin;
    bool on_map = t.highest != INT64_MIN;
    *footing =
        (gs_footing){.on_map = on_map,
                     .height = on_map ? (int32_t)t.highest : 0,
                     .z = (int32_t)gs_clamp64(gs_max64(dropped, rest), -GS_MAX_STEPS, GS_MAX_STEPS),
                     .landed = dropped <= rest};
    return GS_OK;
}
