/* When and how a moving box or circle first overlaps one tile. */
#ifndef GS_CORE_TOUCH_H
#define GS_CORE_TOUCH_H

#include "core/body/body.h"
#include "core/sweep/line.h"

#define GS_WORK_OF_A_TOUCH 16 /* one call of gs_touch_tile */

/* As bits, so that the touches of one instant can be gathered. */
typedef enum gs_touch_kind {
    GS_TOUCH_X = 1,      /* the tile's left or right face */
    GS_TOUCH_Y = 2,      /* its top or bottom */
    GS_TOUCH_TIP = 4,    /* a box's corner on the tile's */
    GS_TOUCH_ROUND = 8,  /* a circle's rim on the tile's corner */
    GS_TOUCH_INSIDE = 16 /* they overlap at the start */
} gs_touch_kind;

typedef struct gs_touch {
    gs_touch_kind kind;
    gs_tile tile;
    double t;
    gs_time time;   /* `t` exactly, unless round */
    gs_tile vertex; /* if round: the corner, as the tile that starts there */
} gs_touch;

/* Whether the body overlaps the tile anywhere on the line, which is decided exactly. */
bool gs_touch_tile(const gs_body *body, const gs_line *line, gs_tile tile, gs_touch *touch);

/* Negative if `a` comes before `b`, 0 if they are at one instant. */
static inline int gs_touch_compare(const gs_touch *a, const gs_touch *b) {
    if (a->t != b->t)
        return a->t < b->t ? -1 : 1;
    if ((a->kind | b->kind) & GS_TOUCH_INSIDE)
        return (b->kind == GS_TOUCH_INSIDE) - (a->kind == GS_TOUCH_INSIDE);
    if ((a->kind | b->kind) & GS_TOUCH_ROUND)
        return 0;
    return gs_time_before(b->time, a->time) - gs_time_before(a->time, b->time);
}

/* Orders tiles by the tie rule of gs_hit.tile: the lowest comes first. */
static inline int64_t gs_tile_rank(const gs_map *map, const gs_line *line, gs_tile tile) {
    const int64_t span = 1 << 17; /* more than any two rows or columns differ by */
    int64_t progress = tile.x * gs_sign(line->dx) + tile.y * gs_sign(line->dy);
    return ((-2 * progress - gs_map_contains(map, tile.x, tile.y)) * span + tile.y) * span + tile.x;
}

/* The unit normal of a round touch, in world units. */
gs_vec2 gs_touch_round_normal(const gs_mover *mover, const gs_line *line, const gs_touch *touch);

/* Describes `touch` together with others of the same instant. `kinds` has the kinds of them all,
 * and `round_normals` the sum of the normals of the round ones. */
void gs_touch_describe(const gs_mover *mover, const gs_line *line, const gs_touch *touch,
                       unsigned kinds, gs_vec2 round_normals, gs_hit *hit);

#endif
