/* The line is turned so that it rises, and mirrored so that it runs forward on both axes, u being
 * the one it moves further on and v the other. In each column of u it then touches at most two
 * tiles, and is lowest where it enters. Those are found in fixed point, with a margin, and with no
 * branch that depends on the direction. Only a top above that lowest point is tested exactly. */
#include "core/sight/tops.h"

#include "core/invariant.h"

enum {
    FINE_BITS = 16,  /* below a step, in v */
    MARGIN = 1 << 15 /* half a step: more than v can drift over the widest map */
};

typedef struct axis {
    int64_t start, length; /* in steps, mirrored */
    int32_t flip;          /* all ones if mirrored: a tile's true number is its own ^ flip */
} axis;

typedef struct ramp {
    axis u, v;
    int64_t z, dz;
} ramp;

static inline axis axis_between(int32_t from, int32_t to) {
    int32_t flip = -(to < from);
    return (axis){(from ^ flip) - flip, ((to - from) ^ flip) - flip, flip};
}

static inline gs_tile tile_at(const ramp *r, int32_t column, int32_t row, bool steep) {
    const int32_t u = column ^ r->u.flip, v = row ^ r->v.flip;
    return steep ? (gs_tile){v, u} : (gs_tile){u, v};
}

static inline int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline gs_tops judge_tile(const ramp *r, int32_t column, int32_t row, int32_t top) {
    const int64_t du = r->u.length, dv = r->v.length;
    const int64_t to_column = (int64_t)column * GS_ONE - r->u.start;
    const int64_t to_row = (int64_t)row * GS_ONE - r->v.start;
    const __int128 reach = top - r->z;
    const bool dips = (reach > 0) & (reach * du > (__int128)r->dz * to_column) &
                      ((reach * dv > (__int128)r->dz * to_row) | !dv);
    /* The least of the line's overlaps with the tile: along each axis, and past two corners. */
    int64_t overlap = lesser(du - to_column, dv - to_row);
    overlap = lesser(overlap, lesser(to_column, to_row) + GS_ONE);
    overlap = lesser(overlap, (to_row + GS_ONE) * du - to_column * dv);
    overlap = lesser(overlap, (to_column + GS_ONE) * dv - to_row * du);
    if (!dips || overlap < 0)
        return GS_TOPS_BELOW;
    return overlap > 0 ? GS_TOPS_IN_WAY : GS_TOPS_DOUBTFUL;
}

static inline int32_t top_of(const gs_view *view, gs_tile tile) {
    GS_ASSERT(gs_map_contains(view->map, tile.x, tile.y));
    return gs_map_height(view->map, tile.x, tile.y);
}

__attribute__((always_inline)) static inline gs_tops scan(const gs_view *view, const ramp *r,
                                                          bool steep) {
    const int32_t first = (int32_t)((r->u.start - 1) >> GS_FRACTION_BITS);
    const int32_t last = (int32_t)((r->u.start + r->u.length) >> GS_FRACTION_BITS);
    const double inverse = 1 / (double)r->u.length;
    const double slope = (double)r->v.length * inverse * (1 << FINE_BITS);
    const double rise = (double)r->dz * inverse * (1 - 0x1p-40); /* never too high */
    const double lead = (double)((int64_t)(first + 1) * GS_ONE - r->u.start);
    const int64_t v_step = (int64_t)(slope * GS_ONE), z_step = (int64_t)(rise * GS_ONE);
    const int64_t v_end = (r->v.start + r->v.length) * (1 << FINE_BITS);
    int64_t v = r->v.start * (1 << FINE_BITS), next_v = v + (int64_t)(slope * lead);
    int64_t z = r->z, next_z = z + (int64_t)(rise * lead);

    gs_tops verdict = GS_TOPS_BELOW;
    for (int32_t column = first; column <= last;
         column++, v = next_v, next_v += v_step, z = next_z, next_z += z_step) {
        const int shift = GS_FRACTION_BITS + FINE_BITS;
        const int32_t entry = (int32_t)((v - MARGIN) >> shift);
        const int32_t exit = (int32_t)((lesser(next_v, v_end) + MARGIN) >> shift);
        GS_ASSERT(exit == entry || exit == entry + 1);
        if (gs_max(top_of(view, tile_at(r, column, entry, steep)),
                   top_of(view, tile_at(r, column, exit, steep))) <= z)
            continue;
        for (int32_t row = entry; row <= exit && verdict != GS_TOPS_IN_WAY; row++) {
            gs_tops own =
                judge_tile(r, column, row, gs_view_top(view, tile_at(r, column, row, steep)));
            verdict = own == GS_TOPS_BELOW ? verdict : own;
        }
        if (verdict == GS_TOPS_IN_WAY)
            break;
    }
    return verdict;
}

bool gs_pages_are_below(const gs_map *map, gs_tile a, gs_tile b, int64_t lowest) {
    gs_rect box = {gs_min(a.x, b.x) - 1, gs_min(a.y, b.y) - 1, abs(a.x - b.x) + 2,
                   abs(a.y - b.y) + 2};
    box = gs_rect_intersection(box, gs_map_bounds(map));
    if (gs_rect_is_empty(box))
        return true;
    const int32_t right = (box.x + box.width - 1) >> GS_PAGE_BITS;
    const int32_t bottom = (box.y + box.height - 1) >> GS_PAGE_BITS;
    for (int32_t row = box.y >> GS_PAGE_BITS; row <= bottom; row++) {
        for (int32_t column = box.x >> GS_PAGE_BITS; column <= right; column++) {
            const gs_height_page *page = gs_plane_page(&map->heights, column, row);
            if (lowest < (page ? page->ceiling : 0))
                return false;
        }
    }
    return true;
}

static inline bool is_inside(const gs_map *map, gs_point point) {
    return ((uint32_t)(point.x - 1) < (uint32_t)map->def.width * GS_ONE - 1) &
           ((uint32_t)(point.y - 1) < (uint32_t)map->def.height * GS_ONE - 1);
}

gs_tops gs_sightline_tops(const gs_sightline *sight) {
    const gs_map *map = sight->view->map;
    const int32_t falls = -(sight->dz < 0);
    const int64_t lowest = sight->z + (sight->dz & falls);
    if (lowest >= map->height_ceiling || gs_pages_are_below(map, gs_tile_holding(sight->line.from),
                                                            gs_tile_holding(sight->to), lowest))
        return GS_TOPS_BELOW;
    const int64_t across = llabs(sight->line.dx), down = llabs(sight->line.dy);
    if (!is_inside(map, sight->line.from) || !is_inside(map, sight->to) ||
        llabs(across - down) <= (across + down) >> GS_DIAGONAL_BITS)
        return GS_TOPS_DOUBTFUL;

    const gs_point a = sight->line.from, b = sight->to;
    const gs_point swap = {(a.x ^ b.x) & falls, (a.y ^ b.y) & falls};
    const axis x = axis_between(a.x ^ swap.x, b.x ^ swap.x);
    const axis y = axis_between(a.y ^ swap.y, b.y ^ swap.y);
    if (down > across)
        return scan(sight->view, &(ramp){y, x, lowest, llabs(sight->dz)}, true);
    return scan(sight->view, &(ramp){x, y, lowest, llabs(sight->dz)}, false);
}
