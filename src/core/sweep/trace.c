/* The walk: jump from open square to open square, and ask contact.c only where one is missing.
 *
 * The segment is mirrored so that it runs forward on both axes, u being the one it moves further
 * on and v the other. The walk follows the line shifted by an infinitesimal towards +v, so it meets
 * no vertex and each tile has exactly one successor. Where the shifted line has only open tiles,
 * graze and squeeze find nothing solid: at each vertex that the true line crosses, the tiles
 * before, beside and after are all open. Strict also looks at each of those vertices.
 *
 * `offset / du` is how far the line is below the top of the current tile at that tile's near edge,
 * in tiles. It is under 1, and the slope is at most 1, so the line leaves a square of side s either
 * through its far edge, or through its bottom in the last column. One division tells which.
 *
 * rays_kernel.h is this same walk on many segments at once. */
#include "core/sweep/trace.h"

#include "core/map/skip.h"
#include "core/sweep/contact.h"

typedef struct axis {
    int64_t length;   /* of the motion, in steps */
    int64_t fraction; /* of the start within its tile, mirrored */
    int32_t tile, sign;
    int32_t remaining; /* tiles to go to the last one that the segment enters */
} axis;

static inline axis axis_between(int32_t from, int32_t to) {
    int32_t backward = to < from, sign = 1 - 2 * backward;
    axis a = {.length = ((int64_t)to - from) * sign,
              .fraction = from * sign & GS_FRACTION_MASK,
              .tile = (from - backward) >> GS_FRACTION_BITS,
              .sign = sign};
    a.remaining = gs_max((int32_t)((a.fraction + a.length - 1) >> GS_FRACTION_BITS), 0);
    return a;
}

static inline void axis_advance(axis *a, int32_t tiles) {
    a->tile += tiles * a->sign;
    a->remaining -= tiles;
}

/* How many tiles pass before a coordinate is within the map's `size`. */
static int32_t tiles_to_map(int32_t tile, bool backward, int32_t size) {
    if (backward)
        tile = size - 1 - tile;
    return tile >= size ? 2 * GS_MAX_COORDINATE + 2 : -tile;
}

/* The side of an open square at any tile, or 0 if the tile may block. */
static inline int32_t open_side(const gs_view *view, int32_t x, int32_t y, int direction) {
    const gs_map_def *def = &view->map->def;
    if (__builtin_expect(gs_map_contains(view->map, x, y), 1))
        return gs_skip_side(view->layer, x, y, direction);
    if (!def->outside_open)
        return 0;
    return gs_max(tiles_to_map(x, direction & GS_SKIP_LEFTWARD, def->width),
                  tiles_to_map(y, direction & GS_SKIP_UPWARD, def->height));
}

/* The 64 tiles of one page that are in line with `tile`: its column if `upright`, else its row. */
static uint64_t word_through(const gs_view *view, gs_tile tile, bool upright) {
    if (!gs_map_contains(view->map, upright ? tile.x : tile.x & ~GS_PAGE_MASK,
                         upright ? tile.y & ~GS_PAGE_MASK : tile.y))
        return view->map->def.outside_open ? 0 : UINT64_MAX;
    const gs_layer_page *page = gs_layer_page_at(view->layer, tile.x, tile.y);
    return upright ? page->columns[tile.x & GS_PAGE_MASK] : page->rows[tile.y & GS_PAGE_MASK];
}

/* For a line along the left side of `tile` if `upright`, else along its top, and not under strict:
 * how many tiles from there on, within the page, are part of no seam or join on that line. */
static int32_t length_of_face(const gs_view *view, gs_tile tile, bool upright, int32_t sign) {
    const gs_tile across = {tile.x - upright, tile.y - !upright};
    const int32_t at = (upright ? tile.y : tile.x) & GS_PAGE_MASK;
    uint64_t partners = word_through(view, across, upright);
    if (view->filter->corners == GS_CORNERS_GRAZE) {
        const int32_t x = !upright * GS_PAGE_SIDE, y = upright * GS_PAGE_SIDE;
        uint64_t before = word_through(view, (gs_tile){across.x - x, across.y - y}, upright);
        uint64_t after = word_through(view, (gs_tile){across.x + x, across.y + y}, upright);
        partners |= partners << 1 | before >> GS_PAGE_MASK | partners >> 1 | after << GS_PAGE_MASK;
    }
    uint64_t doubtful = word_through(view, tile, upright) & partners;
    if (sign > 0)
        return doubtful >> at ? __builtin_ctzll(doubtful >> at) : GS_PAGE_SIDE - at;
    doubtful <<= GS_PAGE_MASK - at;
    return doubtful ? __builtin_clzll(doubtful) : at + 1;
}

/* Whether a line that comes from an open tile may pass the corner of a wall. `opposite` is the tile
 * on the line's other side. The tile after that vertex is the walk's next, and is judged then. */
static inline bool passes_corner(const gs_view *view, gs_tile opposite) {
    const gs_corners corners = view->filter->corners;
    return corners == GS_CORNERS_SQUEEZE ||
           (corners == GS_CORNERS_GRAZE && !gs_view_blocks(view, opposite.x, opposite.y));
}

/* For a tile that blocks in the layer. Looking among the ignored obstacles takes as long as several
 * jumps; it is not counted at the two ends, which the vector kernel opens by itself. */
static bool is_opened(const gs_view *view, gs_tile tile, uint32_t *jumps) {
    const bool is_end = (tile.x == view->start.x && tile.y == view->start.y) ||
                        (tile.x == view->end.x && tile.y == view->end.y);
    if (view->filter->ignore_count && !is_end)
        *jumps += 3;
    return !gs_view_blocks(view, tile.x, tile.y);
}

/* The slow judgement of where the segment enters `tile`. If it is known to enter a wall there by
 * a face, `upright` tells which. */
static bool is_solid_at_entry(const gs_view *view, gs_line line, gs_tile tile, bool enters_face,
                              bool upright, gs_hit *hit) {
    if (enters_face && gs_contact_describe_face(view, &line, tile, upright, hit))
        return true;
    return gs_contact_test(view, &line, gs_line_entry(&line, (gs_rect){tile.x, tile.y, 1, 1}), hit);
}

__attribute__((always_inline)) static inline bool walk(const gs_view *view, gs_point from,
                                                       gs_point to, const gs_tile *resume,
                                                       gs_hit *hit, uint32_t *jumps) {
    axis x = axis_between(from.x, to.x), y = axis_between(from.y, to.y);
    const int direction = gs_skip_direction(x.sign < 0, y.sign < 0);
    /* All ones if v is x. Masks, as a branch on it would be mispredicted for every other ray. */
    const int32_t steep = -(y.length > x.length);
    const int64_t swap = (x.length ^ y.length) & steep, du = x.length ^ swap, dv = y.length ^ swap;
    const int64_t fine_offset = ((y.fraction * x.length - x.fraction * y.length) ^ steep) - steep;
    int64_t offset = fine_offset >> GS_FRACTION_BITS;
    if (resume) {
        int32_t across = abs(resume->x - x.tile), down = abs(resume->y - y.tile);
        offset += ((across * y.length - down * x.length) ^ steep) - steep;
        axis_advance(&x, across);
        axis_advance(&y, down);
    }

    const bool strict = view->filter->corners == GS_CORNERS_STRICT;
    const bool on_line = dv == 0 && ((x.fraction & steep) | (y.fraction & ~steep)) == 0;
    const bool strict_on_line = strict && on_line;
    bool suspect = !resume && gs_point_on_grid_line(from);
    for (;; ++*jumps) {
        int32_t side = open_side(view, x.tile, y.tile, direction);
        if (strict_on_line)
            side = gs_min(side, open_side(view, x.tile + steep, y.tile + ~steep, direction));
        if (side == 0 || suspect) {
            const gs_tile tile = {x.tile, y.tile};
            /* With offset + dv at 0 the line may only touch the tile; otherwise it goes through. */
            const bool touches = offset + dv == 0;
            if (side == 0 && touches && dv != 0 && !(fine_offset & GS_FRACTION_MASK)) {
                const int32_t turn = steep | 1;
                if (passes_corner(view,
                                  (gs_tile){x.tile + turn * x.sign, y.tile - turn * y.sign})) {
                    axis_advance(&x, 1 & ~steep);
                    axis_advance(&y, 1 & steep);
                    offset = 0;
                    continue;
                }
            }
            if (side == 0 && on_line && !strict)
                side = length_of_face(view, tile, steep, steep ? y.sign : x.sign);
            if (side == 0 && view->has_exceptions && !strict_on_line)
                side = is_opened(view, tile, jumps);
            const bool enters_wall = side == 0 && !touches;
            if (enters_wall && !hit)
                return true;
            /* A positive offset is on the near edge, a negative one on the top, 0 the vertex. */
            if ((side == 0 || suspect) &&
                is_solid_at_entry(view, gs_line_between(from, to), tile, enters_wall && offset != 0,
                                  (offset > 0) != (steep != 0), hit))
                return true;
            /* A tile that was only touched may form a join with one beside the next. */
            suspect = side == 0;
            side = gs_max(side, 1);
        }
        if (side > gs_max(x.remaining, y.remaining))
            break;

        uint64_t far_offset = (uint64_t)(offset + side * dv);
        int32_t rows = (int32_t)(far_offset / (uint64_t)du);
        offset = (int64_t)(far_offset % (uint64_t)du);
        suspect |= strict & (offset == 0);
        int32_t through_bottom = rows == side, columns = side - through_bottom;
        offset -= dv & -through_bottom;
        int32_t turn = (rows ^ columns) & steep;
        axis_advance(&x, columns ^ turn);
        axis_advance(&y, rows ^ turn);
    }
    if (!gs_point_on_grid_line(to))
        return false;
    gs_line line = gs_line_between(from, to);
    return gs_contact_test(view, &line, GS_TIME_END, hit);
}

bool gs_trace(const gs_view *view, gs_point from, gs_point to, gs_hit *hit) {
    uint32_t jumps = 1;
    bool blocked = walk(view, from, to, NULL, hit, &jumps);
    const bool has_vertex =
        !((from.x | from.y) & GS_FRACTION_MASK) || !((to.x | to.y) & GS_FRACTION_MASK);
    gs_meter_add(view->filter->meter,
                 GS_RAY_WORK + (has_vertex ? GS_VERTEX_WORK : 0U) + GS_JUMP_WORK * jumps);
    return blocked;
}

bool gs_trace_from(const gs_view *view, gs_point from, gs_point to, gs_tile tile, gs_hit *hit) {
    uint32_t jumps = 0;
    bool blocked = walk(view, from, to, &tile, hit, &jumps);
    gs_meter_add(view->filter->meter, GS_JUMP_WORK * (uint64_t)jumps);
    return blocked;
}

gs_verdict gs_sweep(const gs_map *map, gs_point from, gs_point to, const gs_filter *filter,
                    gs_hit *hit) {
    gs_view view;
    if (gs_view_init(&view, map, filter) != GS_OK || !gs_point_in_range(from) ||
        !gs_point_in_range(to))
        return GS_INVALID;
    gs_view_set_ends(&view, from, to);
    return gs_verdict_of(&view, gs_trace(&view, from, to, hit));
}
