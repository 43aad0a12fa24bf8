/* The corners that a circle bends round.
 *
 * A wall's corner keeps the circle's centre off a quarter of a disc. In its place stands a quarter
 * of the polygon of 16 sides round that disc, whose corners are 2% of the radius further out. A leg
 * passes the true circle, so it may cut those corners, and then says nothing by their side of it.
 */
#include "core/path/corners.h"

#define BULGE 0.021 /* of the radius */

enum {
    CORNERS_A_QUARTER = 4
};

/* One edge of the triangle. `depth` is how far a point is on its inner side, in radii. */
typedef struct edge {
    gs_point start;
    gs_vec2 inward;
} edge;

typedef struct lister {
    gs_trip *trip;
    gs_search *search;
    const gs_turn *turn;
    edge legs[2], base;
    gs_point offsets[CORNERS_A_QUARTER];
} lister;

static edge edge_between(const gs_body *circle, gs_point a, gs_point b, int inside) {
    double x = ((double)b.x - a.x) / circle->half_width;
    double y = ((double)b.y - a.y) / circle->half_height;
    double scale = inside / sqrt(x * x + y * y);
    return (edge){a, {-y * scale / circle->half_width, x * scale / circle->half_height}};
}

static double depth(const edge *e, gs_point point) {
    return ((double)point.x - e->start.x) * e->inward.x +
           ((double)point.y - e->start.y) * e->inward.y;
}

static bool is_inside_leg(const edge *leg, gs_point corner, double wall_depth) {
    double corner_depth = depth(leg, corner);
    return (fabs(corner_depth) < BULGE ? wall_depth : corner_depth) > 0;
}

static void consider(const lister *l, gs_point vertex, int away_x, int away_y) {
    double first = depth(&l->legs[0], vertex), second = depth(&l->legs[1], vertex);
    gs_trip_spend(l->trip, 1);
    if (first < -1 - BULGE || second < -1 - BULGE || depth(&l->base, vertex) < -1 - BULGE)
        return;
    gs_trip_spend(l->trip, CORNERS_A_QUARTER);
    for (int i = 0; i < CORNERS_A_QUARTER; i++) {
        gs_bend corner = {
            {vertex.x + away_x * l->offsets[i].x, vertex.y + away_y * l->offsets[i].y},
            (int8_t)away_x,
            (int8_t)away_y};
        if (gs_side_of(l->turn->c, l->turn->a, corner.point) == l->turn->inside &&
            is_inside_leg(&l->legs[0], corner.point, first) &&
            is_inside_leg(&l->legs[1], corner.point, second))
            gs_add_bend(l->search, &l->search->corners, corner);
    }
}

static bool is_beyond(const edge *e, gs_rect vertices) {
    gs_point innermost = {(vertices.x + (e->inward.x > 0 ? vertices.width : 0)) * GS_ONE,
                          (vertices.y + (e->inward.y > 0 ? vertices.height : 0)) * GS_ONE};
    return depth(e, innermost) < -1 - BULGE;
}

/* Bit n of each tells of the tile on that side of vertex n of a row. */
typedef struct beside {
    uint64_t left, right;
} beside;

static beside read_row(const gs_layer *layer, int32_t column, int32_t y) {
    uint64_t right = gs_layer_word(layer, column, y);
    return (beside){right << 1 | gs_layer_word(layer, column - 1, y) >> GS_PAGE_MASK, right};
}

/* A vertex is an outer corner where just one of its four tiles blocks. */
static void read_part(const lister *l, const gs_parts *p) {
    const gs_layer *layer = l->trip->mover.view.layer;
    uint64_t span = gs_span_bits(p->part.x, p->part.width);
    beside above = read_row(layer, p->column, p->part.y - 1), below;
    for (int32_t y = p->part.y; y < p->part.y + p->part.height; y++, above = below) {
        below = read_row(layer, p->column, y);
        uint64_t odd = above.left ^ above.right ^ below.left ^ below.right;
        uint64_t corners = odd & ~(above.left & above.right) & ~(below.left & below.right) & span;
        for (; corners; corners &= corners - 1) {
            int bit = __builtin_ctzll(corners);
            consider(l, (gs_point){(p->column * GS_PAGE_SIDE + bit) * GS_ONE, y * GS_ONE},
                     (above.left | below.left) >> bit & 1 ? 1 : -1,
                     (above.left | above.right) >> bit & 1 ? 1 : -1);
        }
    }
    gs_trip_spend(l->trip, (uint64_t)p->part.height);
}

/* Rounds outwards, but keeps a side that is flush with a wall's face where it is. */
static int32_t scaled(int32_t half_size, double share) {
    return share == 1 ? half_size : (int32_t)(half_size * share) + 1;
}

void gs_list_arc_corners(gs_trip *trip, gs_search *search, const gs_turn *turn) {
    static const double shares[CORNERS_A_QUARTER] = {1, 0.84775907, 0.56645450, 0.19891237};
    const gs_body *circle = &trip->mover.body;
    lister l = {trip,
                search,
                turn,
                {edge_between(circle, turn->a, turn->b, turn->inside),
                 edge_between(circle, turn->b, turn->c, turn->inside)},
                .base = edge_between(circle, turn->c, turn->a, turn->inside)};
    for (int i = 0; i < CORNERS_A_QUARTER; i++)
        l.offsets[i] = (gs_point){scaled(circle->half_width, shares[i]),
                                  scaled(circle->half_height, shares[CORNERS_A_QUARTER - 1 - i])};
    gs_area area = gs_turn_area(turn);
    gs_rect vertices = gs_body_tiles(circle, area.low, area.high);
    vertices.width++;
    vertices.height++;
    vertices = gs_rect_intersection(vertices, gs_map_bounds(trip->mover.view.map));
    search->corners.count = 0;
    if (gs_rect_is_empty(vertices))
        return;
    for (gs_parts p = gs_parts_of(vertices); gs_parts_next(&p) && gs_trip_spend(trip, 1);)
        if (!is_beyond(&l.legs[0], p.part) && !is_beyond(&l.legs[1], p.part) &&
            !is_beyond(&l.base, p.part))
            read_part(&l, &p);
}
