/* What the readers of all formats share. A reader describes the map in an importer, and
 * format_import builds it. Every function that returns false has set the problem. */
#ifndef FORMAT_IMPORTER_H
#define FORMAT_IMPORTER_H

#include <gridsweep/edit.h>

#include "format/compression.h"
#include "format/format.h"
#include "format/mentions.h"
#include "support/json_reader.h"

#define ALL_LAYERS ((gs_layers)0xffff)

typedef struct importer {
    const import_options *options;
    import_report *report;
    problem *p;

    span source;        /* with a NUL after it; UTF-8 unless the format is binary */
    const cJSON *json;  /* the source parsed, for formats that are JSON */
    span json_text;     /* what was parsed: see json_source.h */
    const cJSON *level; /* of an LDtk project, if it is chosen already */

    /* Where the files that the source refers to lie: in a zip, or else on disk. */
    struct archive *archive;
    const char *directory;   /* NULL for nowhere */
    const char *zipped_path; /* of the source, once it has been taken out of a zip */

    int32_t subdivide;      /* from 1 */
    bool reader_subdivides; /* it gives the finer tiles itself, though with the file's tile size */
    bool is_image;
    char remedy[320]; /* for a map in which all or nothing blocks; empty if no option helps */

    gs_map_def def;              /* layer names are filled in from the start */
    gs_vec2 origin_tiles;        /* added to the origin once the tile size is settled */
    buffer tiles, heights;       /* of gs_layers and int32_t; no heights is flat */
    buffer costs[GS_MAX_LAYERS]; /* of uint8_t; empty where all are 1 */
    buffer obstacles;            /* of gs_edit */
    char layer_names[GS_MAX_LAYERS][GS_MAX_NAME + 1];
} importer;

static inline buffer import_buffer(const importer *in) {
    return (buffer){.allocator = in->options->scratch_allocator};
}

static inline size_t import_tile_count(const importer *in) {
    return (size_t)in->def.width * (size_t)in->def.height;
}

/* Each sets PROBLEM_UNREADABLE_MAP. `at` points into the source, and gives line and column. */
bool import_fail(importer *in, const char *format, ...) PRINTF_LIKE(2);
bool import_fail_at(importer *in, const char *at, const char *format, ...) PRINTF_LIKE(3);
/* The line and column of `at`, from 1 and in characters. */
void import_locate(const importer *in, const char *at, size_t *line, size_t *column);

void import_warn(importer *in, const char *format, ...) PRINTF_LIKE(2);
/* Adds to the report's rule. */
void import_rule(importer *in, const char *format, ...) PRINTF_LIKE(2);

void import_remedy(importer *in, const char *format, ...) PRINTF_LIKE(2);

/* Counts work on the meter, and fails once that has stopped. */
static inline bool import_count(importer *in, uint64_t work) {
    return gs_meter_add(in->options->meter, work) || problem_too_much_work(in->p);
}

/* Checks a size, as it will be once subdivided, against the limits of a map; import_start also
 * allocates its tiles, all open. */
bool import_size_fits(const importer *in, double width, double height);
bool import_set_size(importer *in, double width, double height);
gs_layers *import_start(importer *in, double width, double height);

/* A tile's costs, on the layers where it has any. */
typedef struct tile_costs {
    gs_layers layers;
    uint8_t of_layer[GS_MAX_LAYERS];
} tile_costs;

/* Changes in `costs` those that `above` has. */
void tile_costs_cover(tile_costs *costs, const tile_costs *above);

/* Gives `count` more tiles a cost of 1 on each of `layers`. */
bool import_extend_costs(importer *in, gs_layers layers, size_t count);
/* For `count` tiles from index `first` on, which have been extended. */
void import_set_costs(importer *in, size_t first, size_t count, const tile_costs *costs);

/* Replaces the map's layers, one call for each; `index` counts from 0. Returns why not, or NULL. */
const char *import_name_layer(importer *in, int index, span name);
/* The index of the layer of that name, or -1. */
int import_find_layer(const importer *in, span name);

/* Decodes base64 of compressed data that must come to exactly `size` bytes, which is above 0, and
 * puts them in place of what `out` held. The problem has no place; `what` names the data in it. */
bool import_unpack(importer *in, span base64, compression method, size_t size, const char *what,
                   buffer *out);

#endif
