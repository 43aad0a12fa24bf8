/* What the readers of all formats share. A reader describes the map in an importer, and
 * format_import builds it. Every function that returns false has set the problem. */
#ifndef FORMAT_IMPORTER_H
#define FORMAT_IMPORTER_H

#include <gridsweep/edit.h>

#include "format/compression.h"
#include "format/format.h"
#include "support/json_reader.h"

#define ALL_LAYERS ((gs_layers)0xffff)

/* Part of some text, with no NUL after it. */
typedef struct span {
    const char *text;
    size_t length;
} span;

/* For "%.*s", cut to a length that suits a message. */
#define SPAN_ARGUMENTS(s) (int)((s).length < 64 ? (s).length : 64), (s).text

static inline span span_of(const char *text) {
    return (span){text, strlen(text)};
}

typedef struct importer {
    const import_options *options;
    import_report *report;
    problem *p;

    span source;       /* with a NUL after it; UTF-8 unless the format is binary */
    const cJSON *json; /* the source parsed, for formats that are JSON */
    span json_text;    /* what was parsed: see json_source.h */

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

/* Checks a size against the limits of a map; import_start also allocates its tiles, all open. */
bool import_set_size(importer *in, double width, double height);
gs_layers *import_start(importer *in, double width, double height);

/* Replaces the map's layers, one call for each; `index` counts from 0. Returns why not, or NULL. */
const char *import_name_layer(importer *in, int index, span name);
/* The index of the layer of that name, or -1. */
int import_find_layer(const importer *in, span name);

/* Decodes base64 of compressed data that must come to exactly `size` bytes, which is above 0, and
 * puts them in place of what `out` held. The problem has no place; `what` names the data in it. */
bool import_unpack(importer *in, span base64, compression method, size_t size, const char *what,
                   buffer *out);

/* A comma-separated list for a message, cut short with "..." when it is full. Start from {0}. */
typedef struct mentions {
    char text[220];
    bool full;
} mentions;

/* Adds the name in quotes, unless it is there already. */
void mentions_add(mentions *list, span name);
/* "none" for an empty list. */
const char *mentions_text(const mentions *list);

#endif
