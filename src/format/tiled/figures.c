/* The geometry of Tiled's objects, on a map or in a tile's collision editor. */
#include <math.h>

#include "format/tiled/tiled.h"
#include "support/limits.h"

/* In tiles: the mean thickness up to which a shape grows by much when it becomes whole tiles. */
#define THIN 0.75

enum {
    WORK_OF_A_FIGURE = 80,
    WORK_OF_A_POINT = 16
};

static bool read_points(tiled *t, importer *in, const cJSON *list, figure *f) {
    f->first_point = t->points.length / sizeof(gs_vec2);
    number_cursor cursor =
        json_is(list, cJSON_Raw) ? number_cursor_start(list) : (number_cursor){0};
    for (gs_vec2 p; number_cursor_next(&cursor, &p.x);) {
        if (!number_cursor_next(&cursor, &p.y) || fabs(p.x) + fabs(p.y) > TILED_LARGEST_NUMBER) {
            cursor.failed = true;
            break;
        }
        buffer_append(&t->points, &p, sizeof p);
    }
    for (const cJSON *item = list->child; item && !cursor.failed; item = item->next) {
        gs_vec2 p = {NAN, NAN};
        if (!tiled_number(in, item, "x", &p.x) || !tiled_number(in, item, "y", &p.y))
            return false;
        cursor.failed = isnan(p.x + p.y);
        buffer_append(&t->points, &p, sizeof p);
    }
    if (cursor.failed)
        return json_source_fail(in, list, "each point of a %s needs an x and a y", list->string);
    f->point_count = t->points.length / sizeof(gs_vec2) - f->first_point;
    return t->points.failure == BUFFER_OK || problem_out_of_memory(in->p);
}

static bool read_shape(tiled *t, importer *in, const cJSON *node, figure *f) {
    static const struct {
        const char *member;
        int types;
        shape shape;
    } signs[] = {{"ellipse", cJSON_True, SHAPE_ELLIPSE},
                 {"capsule", cJSON_True, SHAPE_CAPSULE},
                 {"polygon", JSON_NUMBER_ARRAY, SHAPE_POLYGON},
                 {"polyline", JSON_NUMBER_ARRAY, SHAPE_POLYLINE},
                 {"point", cJSON_True, SHAPE_NONE},
                 {"text", cJSON_True | cJSON_Object, SHAPE_NONE}};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const cJSON *sign = json_member(node, signs[i].member, signs[i].types);
        if (sign) {
            f->shape = signs[i].shape;
            return !json_is(sign, JSON_NUMBER_ARRAY) || read_points(t, in, sign, f);
        }
    }
    return true;
}

bool figure_read(tiled *t, importer *in, const cJSON *node, figure *f) {
    return tiled_number(in, node, "x", &f->at.x) && tiled_number(in, node, "y", &f->at.y) &&
           tiled_number(in, node, "width", &f->size.x) &&
           tiled_number(in, node, "height", &f->size.y) &&
           tiled_number(in, node, "rotation", &f->rotation) && read_shape(t, in, node, f);
}

static bool has_points(const figure *f) {
    return f->shape == SHAPE_POLYGON || f->shape == SHAPE_POLYLINE;
}

bool figure_is_empty(const figure *f) {
    return f->shape == SHAPE_NONE ||
           (has_points(f) ? f->point_count < 2 : f->size.x == 0 && f->size.y == 0);
}

static double cross(gs_vec2 a, gs_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/* Of what has been drawn of one figure, in tiles. */
typedef struct drawing {
    tiled *t;
    extent extent;
    double area;
} drawing;

static void draw_outline(drawing *d, const gs_vec2 *points, size_t count, bool is_closed) {
    double twice_area = 0;
    for (size_t i = 0; i < count; i++) {
        gs_vec2 a = points[i], b = points[i + 1 < count ? i + 1 : 0];
        extent_add(&d->extent, a);
        twice_area += (a.x - b.x) * (a.y + b.y - 2 * points[0].y);
    }
    d->area += is_closed ? fabs(twice_area) / 2 : 0;
    if (!d->t->only_measures)
        (is_closed ? paint_polygon : paint_polyline)(&d->t->canvas, points, count);
}

/* One with no thickness is a line, so that it does not vanish on a grid line. */
static void draw_box(drawing *d, const placement *p, gs_vec2 at, gs_vec2 size) {
    gs_vec2 corners[] = {placed(p, at.x, at.y), placed(p, at.x + size.x, at.y),
                         placed(p, at.x + size.x, at.y + size.y), placed(p, at.x, at.y + size.y)};
    bool is_upright =
        (p->x_axis.y == 0 && p->y_axis.x == 0) || (p->x_axis.x == 0 && p->y_axis.y == 0);
    if (size.x == 0 || size.y == 0) {
        draw_outline(d, (gs_vec2[]){corners[0], corners[2]}, 2, false);
    } else if (is_upright && !d->t->only_measures) {
        extent_add(&d->extent, corners[0]);
        extent_add(&d->extent, corners[2]);
        d->area += fabs(size.x * size.y * cross(p->x_axis, p->y_axis));
        paint_rectangle(&d->t->canvas, corners[0], corners[2]);
    } else {
        draw_outline(d, corners, COUNT_OF(corners), true);
    }
}

static void draw_oval(drawing *d, const placement *p, gs_vec2 at, gs_vec2 radii) {
    gs_vec2 centre = placed(p, at.x, at.y), a = along(p, radii.x, 0), b = along(p, 0, radii.y);
    gs_vec2 reach = {hypot(a.x, b.x), hypot(a.y, b.y)};
    extent_add(&d->extent, (gs_vec2){centre.x - reach.x, centre.y - reach.y});
    extent_add(&d->extent, (gs_vec2){centre.x + reach.x, centre.y + reach.y});
    d->area += M_PI * fabs(cross(a, b));
    if (!d->t->only_measures)
        paint_ellipse(&d->t->canvas, centre, a, b);
}

static void draw_capsule(drawing *d, const placement *p, gs_vec2 size) {
    double r = fmin(size.x, size.y) / 2;
    draw_oval(d, p, (gs_vec2){r, r}, (gs_vec2){r, r});
    draw_oval(d, p, (gs_vec2){size.x - r, size.y - r}, (gs_vec2){r, r});
    d->area /= 2; /* only half of each end adds to it */
    if (size.x > size.y)
        draw_box(d, p, (gs_vec2){r, 0}, (gs_vec2){size.x - 2 * r, size.y});
    else if (size.y > size.x)
        draw_box(d, p, (gs_vec2){0, r}, (gs_vec2){size.x, size.y - 2 * r});
}

/* A lack of memory stays in `outline`, for the reader to see at its end. */
static void draw_points(drawing *d, const placement *p, const figure *f) {
    d->t->outline.length = 0;
    gs_vec2 *outline = buffer_extend(&d->t->outline, f->point_count * sizeof *outline);
    if (!outline)
        return;
    const gs_vec2 *points = (const gs_vec2 *)d->t->points.data + f->first_point;
    for (size_t i = 0; i < f->point_count; i++)
        outline[i] = placed(p, points[i].x, points[i].y);
    draw_outline(d, outline, f->point_count, f->shape == SHAPE_POLYGON && f->point_count > 2);
}

static void take_note(tiled *t, const drawing *d, bool is_painted) {
    if (t->only_measures) {
        extent_add(&t->extent, d->extent.low);
        extent_add(&t->extent, d->extent.high);
        return;
    }
    double width = d->extent.high.x - d->extent.low.x, height = d->extent.high.y - d->extent.low.y;
    t->notes.thin_shapes += is_painted && d->area <= THIN * (width > height ? width : height);
}

void figure_paint(tiled *t, const placement *p, const figure *f) {
    canvas *c = &t->canvas;
    if (!gs_meter_add(c->meter, WORK_OF_A_FIGURE + f->point_count * WORK_OF_A_POINT))
        return;
    drawing d = {t, EMPTY_EXTENT, 0};
    gs_vec2 half = {f->size.x / 2, f->size.y / 2};
    bool was_painted = c->painted;
    c->painted = false;
    if (has_points(f))
        draw_points(&d, p, f);
    else if (f->shape == SHAPE_RECTANGLE || half.x <= 0 || half.y <= 0)
        draw_box(&d, p, (gs_vec2){0, 0}, f->size);
    else if (f->shape == SHAPE_ELLIPSE)
        draw_oval(&d, p, half, half);
    else
        draw_capsule(&d, p, f->size);
    if (c->layers && !t->outline.failure)
        take_note(t, &d, c->painted);
    c->painted |= was_painted;
}
