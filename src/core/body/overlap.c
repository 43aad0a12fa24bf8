/* Does a body fit here? */
#include "core/body/body.h"
#include "core/body/strip.h"

enum {
    WORK_OF_A_ROW = 12,
    WORK_OF_A_TILE = 8
};

/* For a tile that the body's box overlaps: whether the body itself does. */
static bool reaches(const gs_body *body, gs_point at, gs_tile tile) {
    return body->shape != GS_SHAPE_CIRCLE ||
           gs_circle_excess(body, gs_gap_to_tile(at.x, tile.x), gs_gap_to_tile(at.y, tile.y)) < 0;
}

/* Only the blocking tile nearest the centre on each side can decide a row. */
static bool overlaps_row(const gs_mover *mover, gs_point at, gs_strip row, gs_tile *tile) {
    gs_mover_spend(mover, WORK_OF_A_ROW);
    gs_strip left = row, right = row;
    right.first = gs_tile_of(at.x);
    left.last = right.first - 1;
    gs_tile other;
    bool found = gs_strip_take_first(&mover->view, &right, tile);
    if (gs_strip_take_last(&mover->view, &left, &other) &&
        (!found || gs_gap_to_tile(at.x, other.x) < gs_gap_to_tile(at.x, tile->x))) {
        *tile = other;
        found = true;
    }
    return found && reaches(&mover->body, at, *tile);
}

bool gs_mover_overlaps(const gs_mover *mover, gs_point at, gs_tile *tile) {
    gs_rect tiles = gs_body_tiles(&mover->body, at, at);
    int32_t down = gs_tile_of(at.y), up = down - 1, end = tiles.y + tiles.height;
    for (; down < end || up >= tiles.y; down++, up--)
        if ((down < end && overlaps_row(mover, at, gs_strip_of_row(tiles, down), tile)) ||
            (up >= tiles.y && overlaps_row(mover, at, gs_strip_of_row(tiles, up), tile)))
            return true;
    return false;
}

static void visit_tiles(const gs_mover *mover, gs_point at, gs_tile_visitor *visit, void *context) {
    /* What a point touches, the smallest box overlaps. */
    static const gs_body speck = {.shape = GS_SHAPE_BOX, .half_width = 1, .half_height = 1};
    const gs_body *body = mover->body.shape == GS_SHAPE_POINT ? &speck : &mover->body;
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
