#include "format/any_file.h"

#include <stdlib.h>

#include "format/format.h"
#include "format/require.h"
#include "support/limits.h"

/* Small enough that no input is slow merely for being a large map. */
#define BUDGET (2 * MIB)

static void *allocate(void *context, size_t size) {
    size_t *used = context;
    if (size > BUDGET - *used)
        return NULL;
    *used += size;
    return malloc(size);
}

static void release(void *context, void *memory, size_t size) {
    *(size_t *)context -= size;
    free(memory);
}

static void check_reads_back(const gs_map *map) {
    const gs_map_def *def = gs_map_describe(map);
    buffer text = {0};
    problem p;
    import_report report;
    format_export(map, &(export_options){.rect = {0, 0, def->width, def->height}}, &text, &p);
    require(buffer_text(&text), "the export failed");
    const gs_map *back = format_import(text.data, text.length, &(import_options){0}, &report, &p);
    require(back, p.detail);
    require(gs_map_checksum(back) == gs_map_checksum(map), "the export is another map");
    gs_map_release(back);
    buffer_free(&text);
}

static void try_options(const char *bytes, size_t length, import_options options) {
    size_t used = 0;
    gs_allocator budget = {allocate, release, &used};
    options.map_allocator = options.scratch_allocator = &budget;
    import_report report;
    problem p;
    const gs_map *map = format_import(bytes, length, &options, &report, &p);
    require(map ? report.format && report.rule[0] && !p.code : p.code && p.detail[0],
            "the result is not explained");
    if (map && !options.format)
        check_reads_back(map);
    gs_map_release(map);
    require(used == 0, "memory was kept");
}

void try_any_file(const char *format, const void *bytes, size_t length) {
    char *copy = calloc(length + 1, 1);
    memcpy(copy, bytes, length);
    try_options(copy, length, (import_options){0});

    import_options options = {.format = format, .newlines_intact = true};
    bool has_layers = strcmp(format, "tiled") == 0 || strcmp(format, "ldtk") == 0;
    /* The length picks the options, so that every file of the corpus is a plain map. */
    if (length & 1 && (has_layers || strcmp(format, "numbers") == 0))
        options.solid_values = "1,2-4:sight";
    if (length & 2 && has_layers)
        options.solid_layers = "walls:ground";
    try_options(copy, length, options);
    free(copy);
}
