/* Shows that a circle fits nowhere in an extent, even where it all but does.
 *
 * Round each point of a wall lies a disc of centres at which the circle overlaps that wall. A disc
 * covers a convex polygon if it holds the vertices. If it misses one, some other wall point must
 * cover that, and the polygon is cut along the line midway between the two. A hole between three or
 * four corners is thus closed in a few cuts, where halving would go on until the parts were as
 * small as the circle's excess. Coordinates are in radii, so that the discs are round. */
#include "core/body/extent.h"

enum {
    MAX_CUTS = 24,
    MAX_VERTICES = 12,
    MAX_DISCS = 12,
    WORK_OF_A_CUT = 80
};

/* Far more than rounding can lose, and far less than a step of the largest circle. */
static const double SURELY_INSIDE = 1 - 1e-10;

typedef struct polygon {
    int count;
    gs_vec2 vertices[MAX_VERTICES];
} polygon;

typedef struct cover {
    const gs_mover *mover;
    gs_extent extent; /* coordinates count from its low corner */
    int cuts, disc_count;
    gs_vec2 discs[MAX_DISCS];
} cover;

static gs_vec2 in_radii(const cover *c, int64_t x, int64_t y) {
    return (gs_vec2){(double)(x - c->extent.x.low) / c->mover->body.half_width,
                     (double)(y - c->extent.y.low) / c->mover->body.half_height};
}

static double squared_distance(gs_vec2 a, gs_vec2 b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Finds a disc that holds `vertex`: the nearest that is known, or else one from the map. */
static bool find_disc(cover *c, gs_vec2 vertex, gs_vec2 *disc) {
    double least = SURELY_INSIDE;
    for (int i = 0; i < c->disc_count; i++) {
        double squared = squared_distance(vertex, c->discs[i]);
        if (squared < least) {
            least = squared;
            *disc = c->discs[i];
        }
    }
    if (least < SURELY_INSIDE)
        return true;
    const gs_body *body = &c->mover->body;
    gs_point point = {(int32_t)(c->extent.x.low + (int64_t)(vertex.x * body->half_width + 0.5)),
                      (int32_t)(c->extent.y.low + (int64_t)(vertex.y * body->half_height + 0.5))};
    gs_tile tile;
    if (c->disc_count == MAX_DISCS || !gs_mover_overlaps(c->mover, point, &tile))
        return false;
    /* A corner's disc is likelier to serve again than that of a point on a face. */
    gs_point wall = gs_extent_nearest(gs_extent_of_tiles(tile, tile, 0, 0), point);
    *disc = in_radii(c, gs_tile_start(gs_tile_of((int64_t)wall.x + GS_ONE / 2)),
                     gs_tile_start(gs_tile_of((int64_t)wall.y + GS_ONE / 2)));
    if (squared_distance(vertex, *disc) >= SURELY_INSIDE)
        *disc = in_radii(c, wall.x, wall.y);
    c->discs[c->disc_count++] = *disc;
    return squared_distance(vertex, *disc) < SURELY_INSIDE;
}

static bool append(polygon *p, gs_vec2 vertex) {
    if (p->count == MAX_VERTICES)
        return false;
    p->vertices[p->count++] = vertex;
    return true;
}

/* Parts `whole` into what is nearer to `a` and to `b`; false if a part has too many vertices. */
static bool cut(const polygon *whole, gs_vec2 a, gs_vec2 b, polygon parts[2]) {
    parts[0].count = parts[1].count = 0;
    gs_vec2 from = whole->vertices[whole->count - 1];
    double before = squared_distance(from, a) - squared_distance(from, b);
    for (int i = 0; i < whole->count; i++) {
        gs_vec2 to = whole->vertices[i];
        double after = squared_distance(to, a) - squared_distance(to, b);
        if ((before > 0) != (after > 0)) {
            double share = before / (before - after);
            gs_vec2 crossing = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
            if (!append(&parts[0], crossing) || !append(&parts[1], crossing))
                return false;
        }
        if (!append(&parts[after > 0], to))
            return false;
        from = to;
        before = after;
    }
    return true;
}

static bool is_covered(cover *c, const polygon *whole, gs_vec2 disc) {
    int furthest = 0;
    double most = 0;
    for (int i = 0; i < whole->count; i++) {
        double squared = squared_distance(whole->vertices[i], disc);
        furthest = squared > most ? i : furthest;
        most = squared > most ? squared : most;
    }
    if (most < SURELY_INSIDE)
        return true;
    gs_vec2 other;
    polygon parts[2];
    if (++c->cuts > MAX_CUTS || !gs_mover_spend(c->mover, WORK_OF_A_CUT) ||
        !find_disc(c, whole->vertices[furthest], &other) || !cut(whole, disc, other, parts))
        return false;
    return is_covered(c, &parts[0], disc) && is_covered(c, &parts[1], other);
}

bool gs_extent_is_covered(const gs_mover *mover, gs_extent extent, gs_point corner) {
    GS_ASSERT(mover->body.shape == GS_SHAPE_CIRCLE);
    cover c;
    c.mover = mover;
    c.extent = extent;
    c.cuts = 0;
    c.disc_count = 1;
    c.discs[0] = in_radii(&c, corner.x, corner.y);
    gs_vec2 size = in_radii(&c, extent.x.high, extent.y.high);
    polygon whole = {4, {{0, 0}, {size.x, 0}, size, {0, size.y}}};
    return is_covered(&c, &whole, c.discs[0]);
}
