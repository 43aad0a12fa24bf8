#include "core/path/footprint.h"

#include "core/body/body.h"

enum {
    /* From these half-sizes on, that many nodes a tile keep every way of a circle a tenth wider. On
     * square tiles two always do. */
    LEAST_FOR_FOUR_NODES = 5 * GS_ONE / 8,
    LEAST_FOR_TWO_NODES = 5 * GS_ONE / 4,
    LEAST_FOR_ONE_NODE = 6 * GS_ONE,
    /* On a larger map, eight would be more than a search or the regions can number. */
    MOST_SIDE_FOR_EIGHT_NODES = 4096
};

static int32_t tiles_spanned(int32_t half_size) {
    return gs_max((int32_t)((2 * (int64_t)half_size + GS_FRACTION_MASK) >> GS_FRACTION_BITS), 1);
}

/* Whether a circle passes between two corners that are this many tiles apart. */
static bool passes(const gs_body *circle, int32_t across, int32_t down) {
    return gs_circle_excess(circle, across * (GS_ONE / 2), down * (GS_ONE / 2)) >= 0;
}

/* Whether the circle passes a gap that the block does not. The widest such are tried. */
static bool loses_gap(const gs_body *circle, gs_footprint block) {
    if (!block.squeezes)
        return passes(circle, block.width - 1, block.height - 1);
    return passes(circle, block.width - 2, block.height - 1) ||
           passes(circle, block.width - 1, block.height - 2);
}

/* Whether the circle clears the corners on both sides of any diagonal step between open blocks. */
static bool can_squeeze(const gs_body *circle, gs_footprint block) {
    int64_t x = circle->half_width, y = circle->half_height;
    int64_t room = (int64_t)(block.width + block.height - 2) * (GS_ONE / 2);
    return room * room >= x * x + y * y;
}

static uint8_t split_for(const gs_map *map, int32_t half_size, int32_t other) {
    bool is_square = half_size == other;
    /* Tiles that are nearly square are split alike, as steps on long cells make longer ways. */
    if (other < half_size && 7 * (int64_t)other > 5 * (int64_t)half_size)
        half_size = other;
    if (half_size >= LEAST_FOR_ONE_NODE)
        return 0;
    if (half_size >= LEAST_FOR_TWO_NODES || is_square)
        return 1;
    bool is_huge = map && gs_max(map->def.width, map->def.height) > MOST_SIDE_FOR_EIGHT_NODES;
    return half_size >= LEAST_FOR_FOUR_NODES || is_huge ? 2 : 3;
}

static gs_footprint footprint_of_circle(const gs_map *map, const gs_body *circle,
                                        gs_footprint footprint) {
    if (footprint.width == 1 || footprint.height == 1 || !loses_gap(circle, footprint))
        return footprint;
    footprint.squeezes = can_squeeze(circle, footprint);
    if (!loses_gap(circle, footprint))
        return footprint;
    footprint.radius = (gs_point){circle->half_width, circle->half_height};
    gs_body wider = {.half_width = circle->half_width + circle->half_width / 10,
                     .half_height = circle->half_height + circle->half_height / 10};
    if (!loses_gap(&wider, footprint))
        return footprint;
    footprint.kind = GS_FOOTPRINT_ROUND;
    footprint.squeezes = true;
    footprint.split_x = split_for(map, circle->half_width, circle->half_height);
    footprint.split_y = split_for(map, circle->half_height, circle->half_width);
    return footprint;
}

gs_footprint gs_footprint_for(const gs_map *map, const gs_path_query *query) {
    const gs_body *body = &query->body;
    gs_footprint block = {.width = tiles_spanned(body->half_width),
                          .height = tiles_spanned(body->half_height)};
    if (body->shape == GS_SHAPE_CIRCLE && gs_body_status(body) == GS_OK)
        return footprint_of_circle(map, body, block);
    block.squeezes = body->shape == GS_SHAPE_POINT && query->filter.corners == GS_CORNERS_SQUEEZE &&
                     query->mode != GS_PATH_GRID;
    return block;
}

gs_rect gs_lattice_source(gs_footprint footprint, gs_rect nodes) {
    if (footprint.kind == GS_FOOTPRINT_BLOCK)
        return (gs_rect){nodes.x, nodes.y, nodes.width + footprint.width - 1,
                         nodes.height + footprint.height - 1};
    gs_tile margin = {footprint.width / 2 + 2, footprint.height / 2 + 2};
    return (gs_rect){(nodes.x >> footprint.split_x) - margin.x,
                     (nodes.y >> footprint.split_y) - margin.y,
                     (nodes.width >> footprint.split_x) + 2 * margin.x + 2,
                     (nodes.height >> footprint.split_y) + 2 * margin.y + 2};
}

/* `steps` is a coordinate of the body's centre, which must keep `margin` from the map's edges. */
static int32_t node_along(double steps, int32_t origin, int split, int32_t margin, int32_t side) {
    int bits = GS_FRACTION_BITS - split;
    int32_t first = (margin - origin + (1 << bits) - 1) >> bits;
    int32_t last = (side * GS_ONE - margin - origin) >> bits;
    double node = (steps - origin) * (1 << split) / GS_ONE + 0.5;
    return last < first ? 0 : node < first ? first : node > last ? last : (int32_t)node;
}

gs_tile gs_node_near_steps(const gs_map *map, gs_footprint footprint, double x, double y) {
    gs_point origin = gs_node_point(footprint, (gs_tile){0, 0});
    gs_point margin = footprint.kind == GS_FOOTPRINT_ROUND ? footprint.radius : origin;
    return (gs_tile){node_along(x, origin.x, footprint.split_x, margin.x, map->def.width),
                     node_along(y, origin.y, footprint.split_y, margin.y, map->def.height)};
}
