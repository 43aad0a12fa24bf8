/* What the parts of the Tiled reader share. They walk the JSON form of a map; see tmx.h. Functions
 * that take an importer of their own also serve for linked files. */
#ifndef FORMAT_TILED_TILED_H
#define FORMAT_TILED_TILED_H

#include "format/selection.h"
#include "format/shapes.h"
#include "format/source.h"

/* The top four bits of a tile's global id say how it is flipped. */
#define GID_MASK 0x0fffffffU
#define TILED_LARGEST_NUMBER 1e12

typedef struct tileset {
    uint32_t first_gid;
    bool is_read;
    /* Of tile objects. `anchor` is the share of the image that lies left of and above x, y. */
    gs_vec2 anchor, offset, tile_size;
} tileset;

typedef struct tileset_list {
    buffer sets;        /* of tileset, by first_gid */
    buffer solid_tiles; /* sorted by gid */
} tileset_list;

/* What the options and the tilesets say of one tile. */
typedef struct tile_verdict {
    uint32_t gid;
    gs_layers by_value, by_property;
} tile_verdict;

typedef struct tiled {
    importer *in;
    bool isometric, infinite;
    gs_vec2 pixels; /* a tile's size in the file */
    gs_vec2 corner; /* the file's column and row of the map's first tile */
    selection names, properties, values;
    tileset_list tilesets;
    tile_verdict verdicts[256]; /* the latest, by the low bits of the gid */
    canvas canvas;
    buffer templates, points, outline, unpacked;

    /* For the report. */
    mentions layers_found, properties_found, solid_layers, unread_files;
    char unread_reason[100];
    bool has_solid_objects;
    size_t shapeless_objects, stray_objects, stray_tiles, guessed_anchors, shaped_tiles;
} tiled;

/* A layer, with what its groups pass down. */
typedef struct tiled_layer {
    const cJSON *node;
    const char *name;
    gs_vec2 offset; /* in tiles */
    gs_layers blocks;
} tiled_layer;

/* Leaves `*value` as it is if the member is absent. No number that passes overflows the geometry.
 */
bool tiled_number(importer *in, const cJSON *node, const char *name, double *value);
/* Pixels as they are drawn to tiles, for a distance. */
gs_vec2 tiled_from_screen(const tiled *t, gs_vec2 pixels);
/* What a list or object of properties blocks. One that is false undoes what is `inherited`. */
gs_layers tiled_properties(tiled *t, const cJSON *properties, gs_layers inherited);
/* Notes a linked file that could not be read. False if the whole import must fail with it. */
bool tiled_note_unread(tiled *t, const char *path, const linked_file *file);
/* Adds to the work done, and fails once that passes the limit. */
bool tiled_afford(tiled *t, uint64_t work);

/* What is assumed of a tileset that was not read. */
tileset tileset_default(const tiled *t);
/* Reads the tilesets from `first` on. */
bool tilesets_read(tiled *t, importer *in, const cJSON *first, tileset_list *list);
void tilesets_free(tileset_list *list);
/* NULL if the gid is below them all. */
const tileset *tilesets_find(const tileset_list *list, uint32_t gid);
gs_layers tilesets_blocks(const tileset_list *list, uint32_t gid);

/* Widens `low` and `high` to the chunks of a tile layer. */
bool tile_layer_measure(tiled *t, const tiled_layer *layer, gs_vec2 *low, gs_vec2 *high);
bool tile_layer_paint(tiled *t, const tiled_layer *layer);
bool object_layer_paint(tiled *t, const tiled_layer *layer);

#endif
