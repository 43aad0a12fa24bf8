/* A plain grid walk passes the tiles that cannot matter, and sightline.c judges the events that are
 * left. */
#include "core/sight/walk.h"

static int64_t lowest_height(const gs_sightline *sight) {
    return sight->dz < 0 ? sight->z + sight->dz : sight->z;
}

typedef struct axis {
    int32_t tile, sign;
    int64_t length; /* of the motion, in steps */
    int64_t travel; /* from the start to the far edge of `tile` */
} axis;

static axis axis_after(int32_t from, int64_t delta, int32_t low, int32_t high) {
    int32_t tile = delta < 0 ? low : high, sign = delta < 0 ? -1 : 1;
    return (axis){tile, sign, llabs(delta), ((int64_t)(tile + (sign > 0)) * GS_ONE - from) * sign};
}

typedef struct walker {
    const gs_sightline *sight;
    axis x, y;
    int64_t lead; /* negative if the next column comes before the next row */
} walker;

static inline walker walker_after(const gs_sightline *sight, gs_tile low, gs_tile high) {
    const gs_line *line = &sight->line;
    axis x = axis_after(line->from.x, line->dx, low.x, high.x);
    axis y = axis_after(line->from.y, line->dy, low.y, high.y);
    /* Only the two products are large, not their difference. */
    return (walker){sight, x, y,
                    (int64_t)((__int128)x.travel * y.length - (__int128)y.travel * x.length)};
}

static inline bool is_in_last_tile(const walker *w) {
    return (w->x.travel >= w->x.length) & (w->y.travel >= w->y.length);
}

/* Whether the line is below `top`, which is above its lower end, somewhere in the walker's tile. It
 * is lowest there at the higher of its crossings of the two near edges, or the two far ones. */
static inline bool dips_under(const walker *w, int32_t top) {
    int64_t back = w->sight->dz > 0 ? GS_ONE : 0;
    __int128 reach = top - w->sight->z, rise = w->sight->dz;
    return ((reach * w->x.length > rise * (w->x.travel - back)) | !w->x.length) &
           ((reach * w->y.length > rise * (w->y.travel - back)) | !w->y.length);
}

typedef enum stop {
    STOP_AT_END,    /* nothing before the end blocks */
    STOP_UNDER_TOP, /* the line goes through the walker's tile, below its top */
    STOP_AT_TILE,   /* that tile is a wall or beyond the map */
    STOP_AT_VERTEX  /* a tile beside the vertex where the line enters it may block */
} stop;

static inline bool may_block(const gs_view *view, int32_t x, int32_t y, int64_t lowest,
                             bool with_walls) {
    return !gs_map_contains(view->map, x, y) || gs_map_height(view->map, x, y) > lowest ||
           (with_walls && gs_layer_blocks(view->layer, x, y));
}

/* Walks on, in a line that does not run along a grid line, to the first tile that may block it. */
__attribute__((always_inline)) static inline stop walk_on(walker *w, bool with_walls) {
    const gs_view *view = w->sight->view;
    const int64_t lowest = lowest_height(w->sight);
    axis *x = &w->x, *y = &w->y;
    for (;;) {
        if (!gs_map_contains(view->map, x->tile, y->tile) ||
            (with_walls && gs_layer_blocks(view->layer, x->tile, y->tile)))
            return STOP_AT_TILE;
        int32_t top = gs_map_height(view->map, x->tile, y->tile);
        if (top > lowest && dips_under(w, top))
            return STOP_UNDER_TOP;
        if (is_in_last_tile(w))
            return STOP_AT_END;
        /* Masks, as a branch on the direction would be mispredicted at every other tile. */
        int64_t across = -(w->lead <= 0), down = -(w->lead >= 0);
        x->tile += x->sign & (int32_t)across;
        y->tile += y->sign & (int32_t)down;
        x->travel += GS_ONE & across;
        y->travel += GS_ONE & down;
        w->lead += ((y->length & across) - (x->length & down)) * GS_ONE;
        if (across & down && (may_block(view, x->tile - x->sign, y->tile, lowest, with_walls) ||
                              may_block(view, x->tile, y->tile - y->sign, lowest, with_walls)))
            return STOP_AT_VERTEX;
    }
}

static void count_tiles_walked(const walker *w, gs_tile first) {
    int32_t tiles = 1 + abs(w->x.tile - first.x) + abs(w->y.tile - first.y);
    gs_meter_add(w->sight->view->filter->meter, GS_TILE_WALK_WORK * (uint64_t)tiles);
}

static gs_event event_at_stop(const walker *w, stop reason) {
    const gs_line *line = &w->sight->line;
    return gs_line_at(line, reason == STOP_AT_END
                                ? GS_TIME_END
                                : gs_line_entry(line, (gs_rect){w->x.tile, w->y.tile, 1, 1}));
}

static bool follows_grid_line(const gs_line *line) {
    return (!line->dx && !(line->from.x & GS_FRACTION_MASK)) ||
           (!line->dy && !(line->from.y & GS_FRACTION_MASK));
}

/* The first event after `event` that needs judging. */
static gs_event next_suspect(const gs_sightline *sight, const gs_event *event, bool with_walls) {
    if (!follows_grid_line(&sight->line) && (sight->line.dx || sight->line.dy)) {
        walker w = walker_after(sight, event->low, event->high);
        const gs_tile first = {w.x.tile, w.y.tile};
        stop reason = walk_on(&w, with_walls);
        count_tiles_walked(&w, first);
        if (reason == STOP_AT_END || w.x.tile != first.x || w.y.tile != first.y)
            return event_at_stop(&w, reason);
    }
    return gs_sightline_next(sight, event);
}

static void describe_first(const gs_sightline *sight, const gs_sight_contact *contact,
                           gs_hit *hit) {
    const gs_contact *sides = &contact->sides;
    gs_quarters candidates = sides->solid ? sides->solid : contact->solid & ~sides->around;
    gs_quarters quarter = gs_contact_pick(sight->view, &sight->line, &sides->event, candidates);
    gs_sightline_describe(sight, sides, sides->solid ? sides->around : 0,
                          gs_quarter_tile(&sides->event, quarter), hit);
}

static bool judge_from(const gs_sightline *sight, gs_event event, gs_hit *hit) {
    const gs_map *map = sight->view->map;
    while ((!map->def.outside_open || gs_event_is_on_map(&event, map)) &&
           gs_meter_add(sight->view->filter->meter, GS_SIGHT_EVENT_WORK)) {
        gs_sight_contact contact = gs_sightline_contact(sight, &event);
        if (contact.solid && hit)
            describe_first(sight, &contact, hit);
        if (contact.solid || gs_time_is_end(event.time))
            return contact.solid != 0;
        event = next_suspect(sight, &event, hit != NULL);
    }
    return false;
}

bool gs_sightline_walk(const gs_sightline *sight, gs_hit *hit) {
    const gs_view *view = sight->view;
    const gs_tile start = view->start;
    if (gs_point_on_grid_line(sight->line.from) || !gs_map_contains(view->map, start.x, start.y))
        return judge_from(sight,
                          view->map->def.outside_open ? gs_sightline_onto_map(sight)
                                                      : gs_line_at(&sight->line, GS_TIME_START),
                          hit);

    /* Most lines need no event judged at all. */
    walker w = walker_after(sight, start, start);
    stop reason = hit ? walk_on(&w, true) : walk_on(&w, false);
    count_tiles_walked(&w, start);
    if (reason == STOP_AT_END && !gs_point_on_grid_line(sight->to))
        return false;
    if (reason == STOP_UNDER_TOP && !hit && !view->has_exceptions)
        return true;
    return judge_from(sight, event_at_stop(&w, reason), hit);
}

void gs_sightline_count_tops(const gs_sightline *sight) {
    const gs_map_def *def = &sight->view->map->def;
    const gs_tile a = gs_tile_holding(sight->line.from), b = gs_tile_holding(sight->to);
    int32_t crossings = gs_min(abs(a.x - b.x), def->width) + gs_min(abs(a.y - b.y), def->height);
    gs_meter_add(sight->view->filter->meter, gs_tops_work(1, (uint64_t)crossings));
}

bool gs_sightline_meets_ground(const gs_sightline *sight) {
    gs_tops tops = gs_sightline_tops(sight);
    return tops == GS_TOPS_DOUBTFUL ? gs_sightline_walk(sight, NULL) : tops == GS_TOPS_IN_WAY;
}

bool gs_sightline_trace(const gs_sightline *sight, gs_hit *hit) {
    if (!hit && gs_trace(sight->view, sight->line.from, sight->to, NULL))
        return true;
    gs_sightline_count_tops(sight);
    if (!hit)
        return gs_sightline_meets_ground(sight);
    if (gs_sightline_tops(sight) != GS_TOPS_BELOW)
        return gs_sightline_walk(sight, hit);
    return gs_trace(sight->view, sight->line.from, sight->to, hit);
}
