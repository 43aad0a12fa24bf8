/* Bytes to a map and back. */
#ifndef FORMAT_FORMAT_H
#define FORMAT_FORMAT_H

#include <gridsweep/map.h>
#include <gridsweep/meter.h>

#include "support/arena.h"
#include "support/buffer.h"
#include "support/problem.h"

#define MAX_SUBDIVIDE 16

/* What the user said about a file. Zero leaves each choice to the file. */
typedef struct import_options {
    const char *format;
    const gs_vec2 *tile_size, *origin;
    const bool *outside_open;
    const char *directory; /* where the files that it refers to may be read; NULL for nowhere */
    const gs_allocator *map_allocator, *scratch_allocator;
    arena *choices_memory; /* for the choices of a problem; NULL for none */
    gs_meter *meter;       /* may be NULL; a stop gives PROBLEM_TOO_MUCH_WORK */
    /* The bytes cannot have come through `curl -d`, so a grid without a line break is one row. */
    bool newlines_intact;
    int64_t subdivide; /* up to MAX_SUBDIVIDE */
    bool flip_y;

    /* Each of the rest is refused by formats that have no use for it. Lists are parted by commas.
     */
    const char *layers;                                       /* names for the map's layers */
    const char *solid_layers, *solid_property, *solid_values; /* see selection.h */
    const char *cost_values, *cost_property, *only_layers;
    const bool *tile_shapes;
    const char *file, *level; /* of a zip, and of an LDtk project */
    const double *max_step;
    const double *threshold; /* a pixel darker than this, on a scale of 0 to 255, blocks */
    bool invert;
} import_options;

/* How a file was read, so that a wrong guess shows at once. */
typedef struct import_report {
    const char *format;
    char rule[512]; /* what was taken to block */
    char warnings[12][448];
    size_t warning_count;
    bool is_companion; /* it was refused as a file that only goes with a map, such as a tileset */
} import_report;

/* Returns a map that the caller releases, or NULL. `bytes[length]` must be NUL. */
const gs_map *format_import(const char *bytes, size_t length, const import_options *options,
                            import_report *report, problem *p);

/* The same for the JSON document alone, with no options. It needs none of the other readers. */
const gs_map *format_import_document(const char *text, size_t length, problem *p);

/* `map` is NULL if `p` says why. `level` is NULL for a file that holds one map. */
typedef void import_receiver(void *context, const char *level, const gs_map *map,
                             const import_report *report, const problem *p);

/* As format_import, but an LDtk project with several levels, of which the options name none, gives
 * each in turn. The receiver retains any map that it keeps. */
void format_import_levels(const char *bytes, size_t length, const import_options *options,
                          import_receiver *receive, void *context);

typedef struct export_options {
    const char *format; /* NULL for the JSON document */
    gs_rect rect;       /* within the map */
    int layer;          /* for formats that hold one */
} export_options;

/* Appends the map to `out`, whose allocator also serves for scratch, and returns the media type; or
 * NULL. A failure of `out` itself is left for the caller to see. */
const char *format_export(const gs_map *map, const export_options *options, buffer *out,
                          problem *p);

/* Appends what a gzip stream holds to `out`, whose limit bounds it. False, with
 * PROBLEM_BAD_REQUEST, for a broken stream. A failure of `out` itself is left for the caller to
 * see: the result is then true. */
bool format_gunzip(const char *bytes, size_t length, buffer *out, problem *p);

#endif
