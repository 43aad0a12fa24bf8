/* Object layers: shapes, tile objects, and the templates that they may be instances of. */
#include <math.h>

#include "format/tiled/tiled.h"
#include "support/limits.h"

enum {
    MAX_TEMPLATES = 1024,
    WORK_OF_POINT = 16
};

typedef enum shape {
    SHAPE_RECTANGLE,
    SHAPE_ELLIPSE,
    SHAPE_CAPSULE,
    SHAPE_POLYGON,
    SHAPE_POLYLINE,
    SHAPE_TILE,
    SHAPE_NONE
} shape;

typedef struct object {
    shape shape;
    gs_vec2 at, size;
    double rotation;                 /* in degrees, clockwise round `at` */
    size_t first_point, point_count; /* in the reader's `points` */
    tileset tileset;
    gs_layers by_property, by_value;
} object;

typedef struct object_template {
    const char *path;
    bool is_read;
    object object;
} object_template;

static bool read_points(tiled *t, importer *in, const cJSON *list, object *o) {
    o->first_point = t->points.length / sizeof(gs_vec2);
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
    o->point_count = t->points.length / sizeof(gs_vec2) - o->first_point;
    return t->points.failure == BUFFER_OK || problem_out_of_memory(in->p);
}

static bool read_shape(tiled *t, importer *in, const cJSON *node, object *o) {
    static const struct {
        const char *member;
        int types;
        shape shape;
    } marks[] = {{"ellipse", cJSON_True, SHAPE_ELLIPSE},
                 {"capsule", cJSON_True, SHAPE_CAPSULE},
                 {"polygon", JSON_NUMBER_ARRAY, SHAPE_POLYGON},
                 {"polyline", JSON_NUMBER_ARRAY, SHAPE_POLYLINE},
                 {"point", cJSON_True, SHAPE_NONE},
                 {"text", cJSON_True | cJSON_Object, SHAPE_NONE}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const cJSON *mark = json_member(node, marks[i].member, marks[i].types);
        if (mark) {
            o->shape = marks[i].shape;
            return !json_is(mark, JSON_NUMBER_ARRAY) || read_points(t, in, mark, o);
        }
    }
    return true;
}

/* Changes in `o` whatever `node` gives. */
static bool read_object(tiled *t, importer *in, const cJSON *node, const tileset_list *tilesets,
                        object *o) {
    double number = 0;
    if (!tiled_number(in, node, "x", &o->at.x) || !tiled_number(in, node, "y", &o->at.y) ||
        !tiled_number(in, node, "width", &o->size.x) ||
        !tiled_number(in, node, "height", &o->size.y) ||
        !tiled_number(in, node, "rotation", &o->rotation) ||
        !tiled_number(in, node, "gid", &number) || !read_shape(t, in, node, o))
        return false;
    uint32_t gid = (uint32_t)(int64_t)number & GID_MASK;
    if (gid) {
        const tileset *set = tilesets_find(tilesets, gid);
        o->shape = SHAPE_TILE;
        o->tileset = set ? *set : tileset_default(t);
        o->by_property |= tilesets_blocks(tilesets, gid);
        /* A template numbers its tiles in its own way. */
        if (tilesets == &t->tilesets && !t->names.count)
            o->by_value = selection_match_value(&t->values, gid);
    }
    o->by_property =
        tiled_properties(t, json_member(node, "properties", JSON_ANY_TYPE), o->by_property);
    return true;
}

static bool load_template(tiled *t, object_template *loaded) {
    linked_file file;
    tileset_list tilesets = {0};
    if (linked_file_open(&file, t->in, loaded->path)) {
        const cJSON *root = file.in.json, *node = json_member(root, "object", cJSON_Object);
        loaded->is_read =
            (node || import_fail(&file.in, "it is not a template")) &&
            tilesets_read(t, &file.in, json_member(root, "tileset", cJSON_Object), &tilesets) &&
            read_object(t, &file.in, node, &tilesets, &loaded->object);
    }
    bool ok = t->in->p->code == PROBLEM_NONE &&
              (loaded->is_read || tiled_note_unread(t, loaded->path, &file));
    tilesets_free(&tilesets);
    linked_file_close(&file);
    return ok;
}

/* Reads each template once. */
static bool find_template(tiled *t, const char *path, object_template *found) {
    const object_template *known = (const object_template *)t->templates.data;
    size_t count = t->templates.length / sizeof *known;
    if (!tiled_afford(t, count * strlen(path)))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(known[i].path, path) == 0) {
            *found = known[i];
            return true;
        }
    }
    if (count == MAX_TEMPLATES)
        return problem_set(t->in->p, PROBLEM_MAP_TOO_LARGE, "the map uses more than %d templates",
                           MAX_TEMPLATES);
    *found = (object_template){.path = path};
    if (!load_template(t, found))
        return false;
    buffer_append(&t->templates, found, sizeof *found);
    return t->templates.failure == BUFFER_OK || problem_out_of_memory(t->in->p);
}

/* Takes an object's own pixels to the canvas. */
typedef struct placement {
    gs_vec2 origin, x_axis, y_axis;
} placement;

static gs_vec2 along(const placement *p, double x, double y) {
    return (gs_vec2){x * p->x_axis.x + y * p->y_axis.x, x * p->x_axis.y + y * p->y_axis.y};
}

static gs_vec2 placed(const placement *p, double x, double y) {
    gs_vec2 step = along(p, x, y);
    return (gs_vec2){p->origin.x + step.x, p->origin.y + step.y};
}

/* Objects turn as they are drawn. On an isometric map, shapes lie in the ground plane, while the
 * image of a tile object stands upright. */
static placement place(const tiled *t, const tiled_layer *layer, const object *o) {
    double angle = fmod(o->rotation, 360) * M_PI / 180, c = cos(angle), s = sin(angle);
    gs_vec2 axes[2] = {{1, 0}, {0, 1}}, unit = t->in->def.tile_size;
    if (t->isometric && o->shape != SHAPE_TILE) {
        axes[0] = (gs_vec2){t->pixels.x / t->pixels.y / 2, 0.5};
        axes[1] = (gs_vec2){-axes[0].x, 0.5};
    }
    for (int i = 0; i < 2; i++)
        axes[i] = tiled_from_screen(
            t, (gs_vec2){axes[i].x * c - axes[i].y * s, axes[i].x * s + axes[i].y * c});
    return (placement){{o->at.x / unit.x + layer->offset.x - t->corner.x,
                        o->at.y / unit.y + layer->offset.y - t->corner.y},
                       axes[0],
                       axes[1]};
}

/* One with no thickness is a line, so that it does not vanish on a grid line. */
static void paint_box(canvas *c, const placement *p, gs_vec2 at, gs_vec2 size) {
    gs_vec2 corners[] = {placed(p, at.x, at.y), placed(p, at.x + size.x, at.y),
                         placed(p, at.x + size.x, at.y + size.y), placed(p, at.x, at.y + size.y)};
    if (size.x == 0 || size.y == 0)
        paint_polyline(c, (gs_vec2[]){corners[0], corners[2]}, 2);
    else
        paint_polygon(c, corners, COUNT_OF(corners));
}

static void paint_oval(canvas *c, const placement *p, gs_vec2 centre, gs_vec2 radii) {
    paint_ellipse(c, placed(p, centre.x, centre.y), along(p, radii.x, 0), along(p, 0, radii.y));
}

static void paint_capsule(canvas *c, const placement *p, gs_vec2 size) {
    double r = fmin(size.x, size.y) / 2;
    paint_oval(c, p, (gs_vec2){r, r}, (gs_vec2){r, r});
    paint_oval(c, p, (gs_vec2){size.x - r, size.y - r}, (gs_vec2){r, r});
    if (size.x > size.y)
        paint_box(c, p, (gs_vec2){r, 0}, (gs_vec2){size.x - 2 * r, size.y});
    else if (size.y > size.x)
        paint_box(c, p, (gs_vec2){0, r}, (gs_vec2){size.x, size.y - 2 * r});
}

/* An upright image is taken to stand on a square as wide as it is, with a corner at its foot. */
static void paint_tile_object(tiled *t, const placement *p, const object *o) {
    const tileset *set = &o->tileset;
    gs_vec2 size = o->size.x != 0 && o->size.y != 0 ? o->size : set->tile_size;
    gs_vec2 scale = {size.x / fmax(set->tile_size.x, 1), size.y / fmax(set->tile_size.y, 1)};
    gs_vec2 at = {set->offset.x * scale.x - set->anchor.x * size.x,
                  set->offset.y * scale.y - set->anchor.y * size.y};
    if (!t->isometric) {
        paint_box(&t->canvas, p, at, size);
        return;
    }
    placement ground = {placed(p, at.x + size.x / 2, at.y + size.y), {-1, 0}, {0, -1}};
    double side = size.x / t->pixels.x;
    paint_box(&t->canvas, &ground, (gs_vec2){0, 0}, (gs_vec2){side, side});
}

static bool paint_points(tiled *t, const placement *p, const object *o) {
    buffer_rewind(&t->outline, 0);
    gs_vec2 *outline = buffer_extend(&t->outline, o->point_count * sizeof *outline);
    if (!outline)
        return problem_out_of_memory(t->in->p);
    const gs_vec2 *points = (const gs_vec2 *)t->points.data + o->first_point;
    for (size_t i = 0; i < o->point_count; i++)
        outline[i] = placed(p, points[i].x, points[i].y);
    bool is_closed = o->shape == SHAPE_POLYGON && o->point_count > 2;
    (is_closed ? paint_polygon : paint_polyline)(&t->canvas, outline, o->point_count);
    return true;
}

static bool paint_object(tiled *t, const tiled_layer *layer, const object *o) {
    bool has_points = o->shape == SHAPE_POLYGON || o->shape == SHAPE_POLYLINE;
    bool is_empty = has_points ? o->point_count < 2 : o->size.x == 0 && o->size.y == 0;
    if (o->shape == SHAPE_NONE || (is_empty && o->shape != SHAPE_TILE)) {
        t->shapeless_objects++;
        return true;
    }
    placement p = place(t, layer, o);
    gs_vec2 half = {o->size.x / 2, o->size.y / 2};
    t->canvas.painted = false;
    if (has_points) {
        if (!paint_points(t, &p, o))
            return false;
    } else if (o->shape == SHAPE_TILE) {
        t->guessed_anchors += !o->tileset.is_read;
        paint_tile_object(t, &p, o);
    } else if (o->shape == SHAPE_RECTANGLE || half.x <= 0 || half.y <= 0) {
        paint_box(&t->canvas, &p, (gs_vec2){0, 0}, o->size);
    } else if (o->shape == SHAPE_ELLIPSE) {
        paint_oval(&t->canvas, &p, half, half);
    } else {
        paint_capsule(&t->canvas, &p, o->size);
    }
    t->stray_objects += !t->canvas.painted;
    return tiled_afford(t, o->point_count * WORK_OF_POINT);
}

bool object_layer_paint(tiled *t, const tiled_layer *layer) {
    if (!layer->blocks && !t->properties.count && t->names.count)
        return true;
    for (const cJSON *node = json_first_of(layer->node, "objects"); node; node = node->next) {
        const char *path = json_member_text(node, "template", NULL);
        object_template base = {.is_read = true};
        if (path && !find_template(t, path, &base))
            return false;
        /* Without its template, an object's shape is unknown. */
        if (!base.is_read)
            continue;
        size_t points_of_templates = t->points.length;
        object *o = &base.object;
        if (!read_object(t, t->in, node, &t->tilesets, o))
            return false;
        t->has_solid_objects |= o->by_property != 0;
        t->canvas.layers = layer->blocks | o->by_property | o->by_value;
        if (t->canvas.layers && !paint_object(t, layer, o))
            return false;
        t->points.length = points_of_templates;
    }
    return true;
}
