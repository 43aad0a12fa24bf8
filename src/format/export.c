#include "format/writers.h"
#include "support/limits.h"

static void write_rows(const gs_map *map, const export_options *options, char wall, buffer *out) {
    gs_layers tiles[GS_MAX_SIDE];
    size_t width = (size_t)options->rect.width;
    for (int32_t y = 0; y < options->rect.height; y++) {
        char *row = buffer_extend(out, width + 1);
        if (!row)
            return;
        gs_map_read_blocking(map, row_of_rect(options->rect, y), tiles);
        for (size_t x = 0; x < width; x++)
            row[x] = (char)(tiles[x] >> options->layer & 1 ? wall : '.');
        row[width] = '\n';
    }
}

static void write_text(const gs_map *map, const export_options *options, buffer *out) {
    write_rows(map, options, '#', out);
}

static void write_movingai(const gs_map *map, const export_options *options, buffer *out) {
    buffer_printf(out, "type octile\nheight %d\nwidth %d\nmap\n", options->rect.height,
                  options->rect.width);
    write_rows(map, options, '@', out);
}

static const struct {
    const char *name, *media_type;
    void (*write)(const gs_map *map, const export_options *options, buffer *out);
} WRITERS[] = {
    {"json", "application/json", write_document},
    {"text", "text/plain; charset=utf-8", write_text},
    {"movingai", "text/plain; charset=utf-8", write_movingai},
    {"png", "image/png", write_png},
};

static bool check_options(const gs_map_def *def, const export_options *options, problem *p) {
    gs_rect r = options->rect;
    if (r.x < 0 || r.y < 0 || r.width < 1 || r.height < 1 || r.width > def->width - r.x ||
        r.height > def->height - r.y)
        return problem_in_field(p, PROBLEM_INVALID_FIELD, "rect",
                                "rect must hold a tile and lie within the map's %d x %d",
                                def->width, def->height);
    return (options->layer >= 0 && options->layer < def->layer_count) ||
           problem_in_field(p, PROBLEM_INVALID_FIELD, "layer", "the map has no such layer");
}

const char *format_export(const gs_map *map, const export_options *options, buffer *out,
                          problem *p) {
    if (!check_options(gs_map_describe(map), options, p))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(WRITERS); i++) {
        if (strcmp(WRITERS[i].name, options->format ? options->format : "json") == 0) {
            WRITERS[i].write(map, options, out);
            return WRITERS[i].media_type;
        }
    }
    problem_in_field(p, PROBLEM_INVALID_FIELD, "format",
                     "format must be json, text, movingai or png");
    return NULL;
}
