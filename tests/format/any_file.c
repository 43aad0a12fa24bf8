#include "format/any_file.h"

#include <stdlib.h>

#include "format/format.h"
#include "format/require.h"
#include "support/limits.h"

/* Small enough that no input is slow merely for being a large map. */
#define BUDGET (2 * MIB)
#define MOST_WORK 100000000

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
    arena choices = {.allocator = &budget};
    options.choices_memory = &choices;
    options.meter = &(gs_meter){.ask_at = MOST_WORK};
    import_report report;
    problem p;
    const gs_map *map = format_import(bytes, length, &options, &report, &p);
    for (size_t i = 0; p.choices && p.choices[i]; i++)
        require(p.field[0] && p.choices[i][0], "a choice is of no use");
    arena_free(&choices);
    require(map ? report.format && report.rule[0] && !p.code : p.code && p.detail[0],
            "the result is not explained");
    if (map && !options.newlines_intact)
        check_reads_back(map);
    gs_map_release(map);
    require(used == 0, "memory was kept");
}

void try_any_file(const char *format, const void *bytes, size_t length) {
    char *copy = calloc(length + 1, 1);
    memcpy(copy, bytes, length);
    try_options(copy, length, (import_options){0});

    static const bool yes = true;
    static const double step = 1;
    bool is_zip = strcmp(format, "zip") == 0, is_tiled = is_zip || strcmp(format, "tiled") == 0;
    bool has_layers = is_tiled || strcmp(format, "ldtk") == 0;
    bool has_values = has_layers || strcmp(format, "numbers") == 0;
    /* The length picks the options, so that every file of the corpus is a plain map. */
    import_options options = {.format = is_zip ? NULL : format,
                              .newlines_intact = true,
                              .subdivide = length & 4 ? 3 : 1,
                              .flip_y = length & 8};
    if (length & 1 && has_values)
        options.solid_values = "1,2-4:sight";
    if (length & 2 && has_layers)
        options.solid_layers = "walls:ground";
    if (length & 16 && has_values)
        options.cost_values = "2:5,3:7:sight";
    if (length & 32 && is_tiled) {
        options.tile_shapes = &yes;
        options.cost_property = "cost";
        options.solid_property = "physics.solid,kind=wall";
    }
    if (length & 32 && strcmp(format, "json") == 0)
        options.max_step = &step;
    try_options(copy, length, options);
    free(copy);
}
