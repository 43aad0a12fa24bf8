/* What the parts of the Tiled reader share. They walk the JSON form of a map; see tmx.h. Functions
 * that take an importer of their own also serve for linked files. */
#ifndef FORMAT_TILED_TILED_H
#define FORMAT_TILED_TILED_H

#include "format/choices.h"
#include "format/selection.h"
#include "format/shapes.h"
#include "format/source.h"
#include "format/tiled/placement.h"

/* The top four bits of a tile's global id say how it is flipped. */
#define GID_MASK 0x0fffffffU
#define FLIPPED_HORIZONTALLY 0x80000000U
#define FLIPPED_VERTICALLY 0x40000000U
#define FLIPPED_DIAGONALLY 0x20000000U

#define TILED_LARGEST_NUMBER 1e12
#define DEFAULT_SOLID_PROPERTIES "collides,collision,solid,blocked"

/* What the properties of a layer, a tile or an object say. */
typedef struct marks {
    gs_layers blocks;
    gs_layers decided; /* either way, so that what it inherits does not count there */
    gs_layers denied;  /* by a default property that is plainly false */
    tile_costs costs;
} marks;

typedef enum shape {
    SHAPE_RECTANGLE,
    SHAPE_ELLIPSE,
    SHAPE_CAPSULE,
    SHAPE_POLYGON,
    SHAPE_POLYLINE,
    SHAPE_NONE
} shape;

/* The geometry of an object, in pixels. */
typedef struct figure {
    shape shape;
    gs_vec2 at, size;
    double rotation;                 /* in degrees, clockwise round `at` */
    size_t first_point, point_count; /* in the reader's `points` */
} figure;

/* What a tileset says of one of its tiles. */
typedef struct tile_kind {
    uint32_t id;
    marks marks;
    gs_vec2 size;                      /* of its image */
    size_t first_figure, figure_count; /* from the collision editor, in the reader's `figures` */
} tile_kind;

typedef struct tileset {
    bool is_read, fills_grid, keeps_aspect;
    gs_vec2 anchor; /* the share of a tile object's image that lies left of and above its x, y */
    gs_vec2 offset, tile_size;
    gs_vec2 isometric_cell;        /* if the collision editor's grid is isometric; otherwise 0 */
    size_t path;                   /* in the reader's `paths`; 0 if it is embedded */
    size_t first_kind, kind_count; /* in the reader's `kinds`, by id; plain tiles are left out */
} tileset;

typedef struct tile_ref {
    uint32_t tileset; /* in the reader's `tilesets`; the first stands for any that is unknown */
    uint32_t id, flips;
} tile_ref;

/* What a tile or an object does to the map. */
typedef struct tile_look {
    gs_layers blocks;
    bool by_shapes; /* only its collision shapes block */
    tile_costs costs;
} tile_look;

typedef struct tile_verdict {
    const cJSON *layer;
    uint32_t gid;
    tile_ref ref;
    tile_look look;
} tile_verdict;

/* What the report is made from. */
typedef struct tiled_notes {
    mentions solid_layers, rounded_layers, unread_files, properties, likely_costs, odd_costs;
    mentions likely_layers, likely_labels;
    choices flags, likely_solid; /* values for solid_property */
    distinct_values ids, large_ids;
    char unread_reason[100];
    bool has_solid_objects, has_coarse_tiles, has_overruled_false;
    size_t shaped_tiles, shapeless_objects, stray_objects, stray_tiles, guessed_anchors;
    size_t thin_shapes, rim_lines, mixed_layers;
} tiled_notes;

typedef struct tiled {
    importer *in;
    bool isometric, infinite;
    gs_vec2 pixels;       /* a tile's size in the file */
    gs_vec2 corner, size; /* the map's first tile, and a layer's usual size, in the file's tiles */

    selection names, properties, values, only_layers, cost_values, cost_properties;
    bool by_default; /* no option says what blocks */
    bool uses_shapes, has_solid_tiles;
    gs_layers cost_layers;

    buffer tilesets, uses, kinds, figures, paths, points, templates;
    buffer verdicts;          /* the latest, by the low bits of the gid */
    distinct_values wall_ids; /* that block for being in the layer being painted */

    /* Until there is a canvas, painting only widens `extent`, which is in the file's tiles. */
    bool only_measures;
    extent extent;
    canvas canvas;
    buffer outline, unpacked;
    tiled_notes notes;
} tiled;

/* A layer, with what its groups pass down. */
typedef struct tiled_layer {
    const cJSON *node;
    const char *name;
    gs_vec2 offset; /* in the file's tiles */
    marks marks;
    gs_layers by_name, blocks; /* the second is by its name or its properties */
    gs_layers scope;           /* what properties, ids and shapes may block here */
} tiled_layer;

/* map.c */
/* Leaves `*value` as it is if the member is absent. No number that passes overflows the geometry.
 */
bool tiled_number(importer *in, const cJSON *node, const char *name, double *value);
/* Pixels as they are drawn to the file's tiles, for a distance. */
gs_vec2 tiled_from_screen(const tiled *t, gs_vec2 pixels);
/* Pixels as they are drawn to the canvas, from a point that is given in the file's tiles. */
placement tiled_screen_at(const tiled *t, gs_vec2 at);
/* Whether anything so far is of a kind that blocks. */
bool tiled_has_rule(const tiled *t);

/* marks.c */
/* From a list or an object of properties, which may be NULL. */
marks marks_read(tiled *t, const cJSON *properties);
/* The class or name of a tile or an object, if that suggests a wall; otherwise NULL. */
const char *wall_label_of(const cJSON *node);
/* Changes in `m` whatever `above` decides. */
void marks_cover(marks *m, const marks *above);
/* Weighs all that bears on a tile or an object: its properties, its costs in cost_values, and what
 * it `blocks` for its layer or its id. */
tile_look tiled_look(tiled *t, const tiled_layer *layer, const tile_kind *kind, const marks *own,
                     const tile_costs *listed, gs_layers blocks);

/* figures.c */
/* Changes in `f` whatever `node` gives. */
bool figure_read(tiled *t, importer *in, const cJSON *node, figure *f);
bool figure_is_empty(const figure *f);
/* `p` has the figure's own place and rotation in it. */
void figure_paint(tiled *t, const placement *p, const figure *f);

/* tilesets.c */
bool tilesets_read(tiled *t);
/* Reads the one tileset of a template, and finds the tile that has `gid` there. */
bool tilesets_find_in_template(tiled *t, importer *in, uint32_t gid, tile_ref *found);
tile_ref tilesets_find(const tiled *t, uint32_t gid);
/* The tile's id in the map, or 0 if the map does not use its tileset. */
uint32_t tilesets_gid(const tiled *t, tile_ref ref);
const tileset *tilesets_at(const tiled *t, tile_ref ref);
tile_kind tilesets_kind(const tiled *t, tile_ref ref);

/* tile_image.c */
/* Whether its image reaches well beyond its cell. */
bool tile_is_large(const tiled *t, tile_ref ref, const tile_kind *kind);
/* Paints its collision shapes; `cell` is in the file's tiles. */
void tile_paint_in_cell(tiled *t, tile_ref ref, gs_vec2 cell);
/* Paints a tile object of `size`, which `p` places: by its collision shapes, or else whole. */
void tile_paint_as_object(tiled *t, tile_ref ref, const placement *p, gs_vec2 size, bool by_shapes);

/* tile_layer.c and objects.c */
/* Widens the extent to the layer's chunks. */
bool tile_layer_measure(tiled *t, const tiled_layer *layer);
bool tile_layer_paint(tiled *t, const tiled_layer *layer);
bool object_layer_paint(tiled *t, const tiled_layer *layer);

/* report.c */
void tiled_note_unread(tiled *t, const char *path, const linked_file *file);
/* Says what was taken to block and what was guessed, or refuses a map where nothing matched. */
bool tiled_report(tiled *t);

#endif
