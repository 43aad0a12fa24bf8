/* Does a body fit here? */
#include <string.h>

#include "core/body/body.h"
#include "core/body/strip.h"
#include "core/map/obstacles.h"

enum {
    WORK_OF_A_ROW = 8,
    WORK_OF_A_TILE = 8,
    WORK_OF_AN_OBSTACLE = 4,
    WORK_OF_SORTING_ONE = 150
};

/* For a tile that the body's box overlaps: whether the body itself does. */
static bool reaches(const gs_body *body, gs_point at, gs_tile tile) {
    return body->shape != GS_SHAPE_CIRCLE ||
           gs_circle_excess(body, gs_gap_to_tile(at.x, tile.x), gs_gap_to_tile(at.y, tile.y)) < 0;
}

/* Only the blocking tile nearest the centre can decide a row. Of two, this finds the right one. */
static bool find_in_strip(const gs_view *view, gs_point at, gs_strip row, gs_tile *tile) {
    gs_strip left = row, right = row;
    right.first = gs_tile_of(at.x);
    left.last = right.first - 1;
    gs_tile other;
    bool found = gs_strip_take_first(view, &right, tile);
    if (gs_strip_take_last(view, &left, &other) &&
        (!found || gs_gap_to_tile(at.x, other.x) < gs_gap_to_tile(at.x, tile->x))) {
        *tile = other;
        found = true;
    }
    return found;
}

/* The same for a row that lies in the map, fits one word and has no open end. */
static inline bool find_in_word(const gs_view *view, gs_point at, gs_strip row, gs_tile *tile) {
    uint64_t bits =
        gs_view_bits(view, row.first, row.slice) & gs_span_bits(0, row.last - row.first + 1);
    if (!bits)
        return false;
    int32_t centre = gs_tile_of(at.x) - row.first;
    uint64_t right = bits >> centre << centre, left = bits ^ right;
    int32_t x = row.first + (right ? __builtin_ctzll(right) : 0);
    int32_t other = row.first + (left ? GS_PAGE_MASK - __builtin_clzll(left) : 0);
    if (left && (!right || gs_gap_to_tile(at.x, other) < gs_gap_to_tile(at.x, x)))
        x = other;
    *tile = (gs_tile){x, row.slice};
    return true;
}

bool gs_mover_overlaps(const gs_mover *mover, gs_point at, gs_tile *tile) {
    const gs_view *view = &mover->view;
    gs_rect tiles = gs_body_tiles(&mover->body, at, at);
    bool is_plain =
        !gs_view_opens_an_end(view) && tiles.width <= GS_PAGE_SIDE &&
        gs_map_contains(view->map, tiles.x, tiles.y) &&
        gs_map_contains(view->map, tiles.x + tiles.width - 1, tiles.y + tiles.height - 1);
    /* From the centre outwards, down and up in turn. */
    int32_t centre = gs_tile_of(at.y), looks = 0;
    int32_t turns = 2 * gs_max(tiles.y + tiles.height - centre, centre - tiles.y);
    bool overlaps = false;
    for (; looks < turns && !overlaps; looks++) {
        int32_t y = looks & 1 ? centre - 1 - looks / 2 : centre + looks / 2;
        if (!gs_rect_contains(tiles, tiles.x, y))
            continue;
        gs_strip row = gs_strip_of_row(tiles, y);
        overlaps =
            (is_plain ? find_in_word(view, at, row, tile) : find_in_strip(view, at, row, tile)) &&
            reaches(&mover->body, at, *tile);
    }
    gs_mover_spend(mover, (uint64_t)looks * (view->has_exceptions ? 3 : 1) * WORK_OF_A_ROW);
    return overlaps;
}

/* What a point touches, the smallest box overlaps. */
static const gs_body *sized_body(const gs_body *body) {
    static const gs_body speck = {.shape = GS_SHAPE_BOX, .half_width = 1, .half_height = 1};
    return body->shape == GS_SHAPE_POINT ? &speck : body;
}

static void visit_tiles(const gs_mover *mover, gs_point at, gs_tile_visitor *visit, void *context) {
    const gs_body *body = sized_body(&mover->body);
    gs_rect tiles =
        gs_rect_intersection(gs_body_tiles(body, at, at), gs_map_bounds(mover->view.map));
    for (int32_t y = tiles.y; y < tiles.y + tiles.height; y++) {
        gs_strip row = gs_strip_of_row(tiles, y);
        for (gs_tile tile; gs_strip_take_first(&mover->view, &row, &tile);)
            if (!gs_mover_spend(mover, WORK_OF_A_TILE) ||
                (reaches(body, at, tile) && !visit(context, tile)))
                return;
    }
}

gs_verdict gs_overlap(const gs_map *map, const gs_body *body, gs_point at, const gs_filter *filter,
                      gs_tile_visitor *visit, void *context) {
    gs_mover mover;
    if (gs_mover_init(&mover, map, body, at, at, filter) != GS_OK)
        return GS_INVALID;
    bool is_blocked = !gs_mover_fits(&mover, at);
    if (is_blocked && visit)
        visit_tiles(&mover, at, visit, context);
    return gs_mover_verdict(&mover, is_blocked);
}

typedef struct overlapped {
    const gs_view *view;
    const gs_body *body;
    gs_point at;
    const gs_obstacle **obstacles;
    size_t count, capacity;
} overlapped;

static bool note_if_overlapped(void *context, const gs_obstacle *obstacle) {
    overlapped *found = context;
    const gs_view *view = found->view;
    gs_rect rect = obstacle->rect;
    gs_tile nearest = {
        (int32_t)gs_clamp64(gs_tile_of(found->at.x), rect.x, rect.x + rect.width - 1),
        (int32_t)gs_clamp64(gs_tile_of(found->at.y), rect.y, rect.y + rect.height - 1)};
    if (reaches(found->body, found->at, nearest) && !gs_view_ignores(view, obstacle)) {
        if (found->count < found->capacity)
            found->obstacles[found->count] = obstacle;
        found->count++;
    }
    return gs_meter_add(view->filter->meter, WORK_OF_AN_OBSTACLE + view->filter->ignore_count / 2);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(const gs_obstacle *const *)a)->id, (*(const gs_obstacle *const *)b)->id);
}

size_t gs_body_obstacles(const gs_view *view, const gs_body *body, gs_point at,
                         const gs_obstacle **obstacles, size_t capacity) {
    const gs_filter *filter = view->filter;
    overlapped found = {view, sized_body(body), at, obstacles, 0, capacity};
    gs_obstacles_visit(view->map, filter->layer, gs_body_tiles(found.body, at, at), filter->meter,
                       note_if_overlapped, &found);
    size_t count = found.count;
    if (count > 1 && count <= capacity &&
        gs_meter_add(filter->meter, (uint64_t)count * WORK_OF_SORTING_ONE))
        qsort((void *)obstacles, count, sizeof(const gs_obstacle *), compare_ids);
    return count;
}

gs_status gs_overlap_obstacles(const gs_map *map, const gs_body *body, gs_point at,
                               const gs_filter *filter, const gs_obstacle **obstacles,
                               size_t capacity, size_t *count) {
    gs_mover mover;
    gs_status status = count && (obstacles || !capacity)
                           ? gs_mover_init(&mover, map, body, at, at, filter)
                           : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    *count = gs_mover_fits(&mover, at)
                 ? 0
                 : gs_body_obstacles(&mover.view, &mover.body, at, obstacles, capacity);
    return gs_mover_status(&mover);
}
