#include "core/path/corners.h"

typedef struct lister {
    gs_trip *trip;
    gs_search *search;
    const gs_plane *lattice;
    const gs_turn *turn;
    gs_point reach; /* from a closed node's point to its corners */
} lister;

/* A corner that lies on a leg counts only if its wall is on the triangle's side. */
static bool is_inside_leg(const gs_turn *turn, gs_point a, gs_point b, gs_bend corner) {
    int side = gs_side_of(a, b, corner.point);
    return (side ? side : gs_side_of_wall(a, b, corner)) == turn->inside;
}

static void consider(const lister *l, gs_tile node, int away_x, int away_y) {
    const gs_turn *turn = l->turn;
    gs_point centre = gs_node_point(l->trip->footprint, node);
    gs_bend corner = {{centre.x + away_x * l->reach.x, centre.y + away_y * l->reach.y},
                      (int8_t)away_x,
                      (int8_t)away_y};
    gs_trip_spend(l->trip, 1);
    if (gs_side_of(turn->c, turn->a, corner.point) == turn->inside &&
        is_inside_leg(turn, turn->a, turn->b, corner) &&
        is_inside_leg(turn, turn->b, turn->c, corner))
        gs_add_bend(l->search, &l->search->corners, corner);
}

/* Whether all corners of these nodes are outside one edge of the triangle. */
static bool is_beyond(const lister *l, gs_point a, gs_point b, gs_rect nodes) {
    bool rightmost = gs_sign((int64_t)a.y - b.y) == l->turn->inside;
    bool lowest = gs_sign((int64_t)b.x - a.x) == l->turn->inside;
    gs_tile innermost = {rightmost ? nodes.x + nodes.width : nodes.x - 1,
                         lowest ? nodes.y + nodes.height : nodes.y - 1};
    return gs_side_of(a, b, gs_node_point(l->trip->footprint, innermost)) == -l->turn->inside;
}

/* A closed node has a corner where its neighbours on both axes are open, and so is the one between
 * them, unless the mover squeezes past that. */
static void read_side(const lister *l, const gs_parts *p, int away_x) {
    const uint64_t *rows = gs_lattice_page_at(l->lattice, p->column, p->row)->bits.lines[GS_ROWS];
    const uint64_t *next =
        gs_lattice_page_at(l->lattice, p->column + away_x, p->row)->bits.lines[GS_ROWS];
    uint64_t span = gs_span_bits(p->part.x, p->part.width), beside[GS_PAGE_SIDE + 2];
    int32_t first = (p->part.y & GS_PAGE_MASK) + 1, end = first + p->part.height;
    for (int32_t i = first - 1; i <= end; i++)
        beside[i] = away_x > 0 ? rows[i] >> 1 | next[i] << GS_PAGE_MASK
                               : rows[i] << 1 | next[i] >> GS_PAGE_MASK;
    uint64_t joins_close = l->trip->footprint.squeezes ? 0 : UINT64_MAX;
    for (int32_t i = first; i < end; i++) {
        uint64_t faces = rows[i] & ~beside[i] & span;
        for (int away_y = -1; faces && away_y <= 1; away_y += 2) {
            uint64_t bits = faces & ~rows[i + away_y] & ~(beside[i + away_y] & joins_close);
            for (; bits; bits &= bits - 1)
                consider(l,
                         (gs_tile){p->column * GS_PAGE_SIDE + __builtin_ctzll(bits),
                                   p->part.y + i - first},
                         away_x, away_y);
        }
    }
    gs_trip_spend(l->trip, (uint64_t)p->part.height);
}

/* The nodes that may have a corner in the triangle's bounding box. */
static gs_rect nodes_around(const gs_trip *trip, const gs_turn *turn) {
    const gs_map *map = trip->mover.view.map;
    gs_area area = gs_turn_area(turn);
    gs_tile low = gs_node_near(map, trip->footprint, area.low);
    gs_tile high = gs_node_near(map, trip->footprint, area.high);
    gs_rect nodes = {low.x - 1, low.y - 1, high.x - low.x + 3, high.y - low.y + 3};
    return gs_rect_intersection(nodes, gs_map_bounds(map));
}

void gs_list_corners(gs_trip *trip, gs_search *search, const gs_plane *lattice, const gs_body *body,
                     const gs_turn *turn) {
    if (body->shape == GS_SHAPE_CIRCLE) {
        gs_list_arc_corners(trip, search, turn);
        return;
    }
    gs_point reach = {GS_ONE - trip->footprint.width * (GS_ONE / 2) + body->half_width,
                      GS_ONE - trip->footprint.height * (GS_ONE / 2) + body->half_height};
    const lister l = {trip, search, lattice, turn, reach};
    search->corners.count = 0;
    for (gs_parts p = gs_parts_of(nodes_around(trip, turn));
         gs_parts_next(&p) && gs_trip_spend(trip, 1);) {
        if (is_beyond(&l, turn->a, turn->b, p.part) || is_beyond(&l, turn->b, turn->c, p.part) ||
            is_beyond(&l, turn->c, turn->a, p.part))
            continue;
        read_side(&l, &p, -1);
        read_side(&l, &p, 1);
    }
}
