/* The options that say how to read a map's file, in an upload's query string or in a file beside
 * it in the maps folder. */
#ifndef API_PARTS_UPLOAD_OPTIONS_H
#define API_PARTS_UPLOAD_OPTIONS_H

#include "format/format.h"
#include "query/bind/field.h"

typedef struct upload_options {
    import_options plain; /* those that need no pointer */
    gs_vec2 tile_size, origin;
    int outside;
    double threshold, max_step;
    bool outside_open, tile_shapes;
    bool has_tile_size, has_origin, has_outside, has_threshold, has_max_step, has_tile_shapes;
} upload_options;

extern const char *const outside_names[];

#define UPLOAD_AT(member) offsetof(upload_options, member)

/* For an input whose first member is an upload_options. */
// clang-format off
#define UPLOAD_OPTION_FIELDS                                                                       \
    {"format", FIELD_TEXT, UPLOAD_AT(plain.format),                                                \
     .help = "json, text, movingai, numbers, tiled, ldtk, png or pgm; detected by default."},      \
    {"file", FIELD_TEXT, UPLOAD_AT(plain.file), .help = "The map to read from a zip, by path."},   \
    {"tile_size", FIELD_NUMBER, UPLOAD_AT(tile_size),                                              \
     "The width and height of the file's tiles in world units.", .count = 2,                       \
     .min = GS_MIN_TILE_SIZE, .max = GS_MAX_TILE_SIZE,                                             \
     .given = GIVEN(upload_options, has_tile_size)},                                               \
    {"origin", FIELD_NUMBER, UPLOAD_AT(origin), "Where tile 0,0 starts, in world units.",          \
     .count = 2, .given = GIVEN(upload_options, has_origin)},                                      \
    {"outside", FIELD_CHOICE, UPLOAD_AT(outside), "What lies beyond the map.",                     \
     .choices = outside_names, .given = GIVEN(upload_options, has_outside)},                       \
    {"subdivide", FIELD_INTEGER, UPLOAD_AT(plain.subdivide),                                       \
     "Each tile becomes this many a side; world coordinates stay.",                                \
     .min = 1, .max = MAX_SUBDIVIDE},                                                              \
    {"flip_y", FIELD_FLAG, UPLOAD_AT(plain.flip_y), .help = "The file's last row is row 0."},      \
    {"layers", FIELD_TEXT, UPLOAD_AT(plain.layers),                                                \
     .help = "Names for the map's layers, with commas; ground,sight by default."},                 \
    {"solid_layers", FIELD_TEXT, UPLOAD_AT(plain.solid_layers),                                    \
     .help = "The Tiled or LDtk layers that block, as in Walls,Water:ground."},                    \
    {"solid_property", FIELD_TEXT, UPLOAD_AT(plain.solid_property),                                \
     .help = "The Tiled properties that block, as in collides,kind=Wall,physics.wet:ground."},     \
    {"solid_values", FIELD_TEXT, UPLOAD_AT(plain.solid_values),                                    \
     .help = "The numbers, tile ids or IntGrid values that block, as in 1,5-9:ground."},           \
    {"tile_shapes", FIELD_FLAG, UPLOAD_AT(tile_shapes),                                            \
     "Shapes from Tiled's collision editor block; by default, if nothing else does.",              \
     .given = GIVEN(upload_options, has_tile_shapes)},                                             \
    {"only_layers", FIELD_TEXT, UPLOAD_AT(plain.only_layers),                                      \
     .help = "The Tiled layers in which properties, ids and tile shapes count."},                  \
    {"cost_values", FIELD_TEXT, UPLOAD_AT(plain.cost_values),                                      \
     .help = "Costs of numbers, tile ids or IntGrid values, as in 3:4,swamp:8:ground."},           \
    {"cost_property", FIELD_TEXT, UPLOAD_AT(plain.cost_property),                                  \
     .help = "The Tiled property that gives costs, as in cost,depth:boat."},                       \
    {"max_step", FIELD_NUMBER, UPLOAD_AT(max_step),                                                \
     "A tile more than this above one beside it blocks the first layer.",                          \
     .max = 2.0 * GS_MAX_COORDINATE, .given = GIVEN(upload_options, has_max_step)},                \
    {"level", FIELD_TEXT, UPLOAD_AT(plain.level), .help = "The LDtk level, by name or iid."},      \
    {"threshold", FIELD_NUMBER, UPLOAD_AT(threshold),                                              \
     "Pixels darker than this block; 128 by default.", .max = 256,                                 \
     .given = GIVEN(upload_options, has_threshold)},                                               \
    {"invert", FIELD_FLAG, UPLOAD_AT(plain.invert), .help = "Light pixels block instead."}
// clang-format on

/* The result points into `given`. The caller adds the allocators and the meter. */
import_options upload_options_for_import(upload_options *given);

#endif
