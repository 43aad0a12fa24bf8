/* Where Tiled draws a tile's image, and so where its collision shapes lie. */
#include "format/tiled/tiled.h"

/* An image is large if it reaches at least half way into the next cell. */
#define LARGE 1.5

/* From the pixels of an image to those of the box that it is drawn in, which has `size` and its
 * top left corner at `at`. The diagonal flip comes first, and keeps the bottom left corner. The
 * tileset's offset grows with the image, and is not flipped. */
static placement place_image(const tileset *set, gs_vec2 image, uint32_t flips, gs_vec2 at,
                             gs_vec2 size) {
    gs_vec2 scale = {size.x / fmax(image.x, 1), size.y / fmax(image.y, 1)};
    if (set->keeps_aspect)
        scale.x = scale.y = fmin(scale.x, scale.y);
    placement p = {
        {at.x + size.x / 2 + set->offset.x * scale.x, at.y + size.y / 2 + set->offset.y * scale.y},
        {scale.x, 0},
        {0, scale.y}};
    if (flips & FLIPPED_DIAGONALLY) {
        double shift = (size.y - size.x) / 2;
        p = (placement){{p.origin.x + shift, p.origin.y + shift}, {0, scale.x}, {scale.y, 0}};
    }
    gs_vec2 sign = {flips & FLIPPED_HORIZONTALLY ? -1 : 1, flips & FLIPPED_VERTICALLY ? -1 : 1};
    p.x_axis = (gs_vec2){p.x_axis.x * sign.x, p.x_axis.y * sign.y};
    p.y_axis = (gs_vec2){p.y_axis.x * sign.x, p.y_axis.y * sign.y};
    p.origin = placed(&p, -image.x / 2, -image.y / 2);
    return p;
}

/* An isometric grid of the collision editor has one cell, at the image's bottom left. */
static placement place_figure(const tileset *set, gs_vec2 image, const figure *f) {
    gs_vec2 cell = set->isometric_cell;
    if (cell.x < 1 || cell.y < 1)
        return placement_turned(f->at, f->rotation);
    placement ground = placement_of_ground(cell);
    gs_vec2 at = along(&ground, f->at.x, f->at.y);
    placement turned =
        placement_turned((gs_vec2){at.x + cell.x / 2, at.y + image.y - cell.y}, f->rotation);
    return placement_within(&turned, ground);
}

static void paint_shapes(tiled *t, tile_ref ref, const tile_kind *kind, const placement *screen,
                         gs_vec2 at, gs_vec2 size) {
    const tileset *set = tilesets_at(t, ref);
    placement image = placement_within(screen, place_image(set, kind->size, ref.flips, at, size));
    const figure *figures = (const figure *)t->figures.data + kind->first_figure;
    for (size_t i = 0; i < kind->figure_count && !gs_meter_has_stopped(t->canvas.meter); i++) {
        placement p = placement_within(&image, place_figure(set, kind->size, &figures[i]));
        figure_paint(t, &p, &figures[i]);
    }
}

/* On an isometric map, a tall image only stands upright. */
bool tile_is_large(const tiled *t, tile_ref ref, const tile_kind *kind) {
    return !tilesets_at(t, ref)->fills_grid &&
           (kind->size.x >= LARGE * t->pixels.x ||
            (!t->isometric && kind->size.y >= LARGE * t->pixels.y));
}

/* The image has its bottom left corner at that of the cell, or of the box round a diamond. */
void tile_paint_in_cell(tiled *t, tile_ref ref, gs_vec2 cell) {
    tile_kind kind = tilesets_kind(t, ref);
    gs_vec2 size = tilesets_at(t, ref)->fills_grid ? t->pixels : kind.size;
    placement screen = tiled_screen_at(t, cell);
    gs_vec2 at = {t->isometric ? -t->pixels.x / 2 : 0, t->pixels.y - size.y};
    paint_shapes(t, ref, &kind, &screen, at, size);
}

/* An upright image is taken to stand on a square as wide as it is, with a corner at its foot. */
static void paint_whole(tiled *t, const placement *p, gs_vec2 at, gs_vec2 size) {
    placement box = {placed(p, at.x, at.y), p->x_axis, p->y_axis};
    if (t->isometric) {
        double n = t->only_measures ? 1 : t->in->subdivide;
        box = (placement){placed(p, at.x + size.x / 2, at.y + size.y), {-n, 0}, {0, -n}};
        size.x = size.y = size.x / t->pixels.x;
    }
    figure_paint(t, &box, &(figure){.shape = SHAPE_RECTANGLE, .size = size});
}

void tile_paint_as_object(tiled *t, tile_ref ref, const placement *p, gs_vec2 size,
                          bool by_shapes) {
    const tileset *set = tilesets_at(t, ref);
    tile_kind kind = tilesets_kind(t, ref);
    if (size.x == 0 || size.y == 0)
        size = kind.size;
    gs_vec2 at = {-set->anchor.x * size.x, -set->anchor.y * size.y};
    if (by_shapes) {
        paint_shapes(t, ref, &kind, p, at, size);
        return;
    }
    at.x += set->offset.x * size.x / fmax(kind.size.x, 1);
    at.y += set->offset.y * size.y / fmax(kind.size.y, 1);
    paint_whole(t, p, at, size);
}
