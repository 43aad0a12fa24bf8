#include "format/importer.h"

#include <stdarg.h>
#include <stdio.h>

#include "support/base64.h"
#include "support/limits.h"

bool import_fail(importer *in, const char *format, ...) {
    *in->p = (problem){.code = PROBLEM_UNREADABLE_MAP};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(in->p->detail, sizeof in->p->detail, format, arguments);
    va_end(arguments);
    return false;
}

void import_locate(const importer *in, const char *at, size_t *line, size_t *column) {
    *line = *column = 1;
    for (const char *c = in->source.text; c < at; c++) {
        bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n' && c[1] != '\r');
        *line += ends_line;
        *column = ends_line ? 1 : *column + ((*c & 0xc0) != 0x80);
    }
}

bool import_fail_at(importer *in, const char *at, const char *format, ...) {
    char detail[sizeof in->p->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    size_t line, column;
    import_locate(in, at, &line, &column);
    return problem_at(in->p, PROBLEM_UNREADABLE_MAP, line, column, "%s", detail);
}

void import_warn(importer *in, const char *format, ...) {
    import_report *report = in->report;
    if (report->warning_count == COUNT_OF(report->warnings)) {
        snprintf(report->warnings[report->warning_count - 1], sizeof *report->warnings,
                 "further warnings are left out");
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->warnings[report->warning_count++], sizeof *report->warnings, format,
              arguments);
    va_end(arguments);
}

void import_rule(importer *in, const char *format, ...) {
    size_t used = strlen(in->report->rule);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(in->report->rule + used, sizeof in->report->rule - used, format, arguments);
    va_end(arguments);
}

void import_remedy(importer *in, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(in->remedy, sizeof in->remedy, format, arguments);
    va_end(arguments);
}

bool import_size_fits(const importer *in, double width, double height) {
    double n = in->reader_subdivides ? 1 : in->subdivide;
    return width * n <= GS_MAX_SIDE && height * n <= GS_MAX_SIDE &&
           width * height * n * n <= GS_MAX_TILES;
}

bool import_set_size(importer *in, double width, double height) {
    if (!(width >= 1 && height >= 1))
        return import_fail(in, "the map has no tiles");
    if (!import_size_fits(in, width, height)) {
        double n = in->reader_subdivides ? 1 : in->subdivide;
        bool is_subdivided = in->subdivide > 1;
        return problem_in_field(in->p, PROBLEM_MAP_TOO_LARGE, is_subdivided ? "subdivide" : "",
                                "%sthe map reaches %.15g x %.15g tiles; %s",
                                is_subdivided ? "with subdivide, " : "", width * n, height * n,
                                gs_status_text(GS_ERROR_MAP_SIZE));
    }
    in->def.width = (int32_t)width;
    in->def.height = (int32_t)height;
    return true;
}

gs_layers *import_start(importer *in, double width, double height) {
    if (!import_set_size(in, width, height))
        return NULL;
    size_t size = (size_t)(in->def.width * in->def.height) * sizeof(gs_layers);
    gs_layers *tiles = buffer_extend(&in->tiles, size);
    if (tiles)
        memset(tiles, 0, size);
    else
        problem_out_of_memory(in->p);
    return tiles;
}

void tile_costs_cover(tile_costs *costs, const tile_costs *above) {
    for (int layer = 0; above->layers >> layer; layer++)
        if (above->layers >> layer & 1)
            costs->of_layer[layer] = above->of_layer[layer];
    costs->layers |= above->layers;
}

bool import_extend_costs(importer *in, gs_layers layers, size_t count) {
    for (int layer = 0; layers >> layer; layer++) {
        if (!(layers >> layer & 1))
            continue;
        void *added = buffer_extend(&in->costs[layer], count);
        if (!added)
            return problem_out_of_memory(in->p);
        memset(added, 1, count);
    }
    return true;
}

void import_set_costs(importer *in, size_t first, size_t count, const tile_costs *costs) {
    for (int layer = 0; costs->layers >> layer; layer++)
        if (costs->layers >> layer & 1)
            memset(in->costs[layer].data + first, costs->of_layer[layer], count);
}

int import_find_layer(const importer *in, span name) {
    for (int i = 0; i < in->def.layer_count; i++)
        if (strlen(in->layer_names[i]) == name.length &&
            memcmp(in->layer_names[i], name.text, name.length) == 0)
            return i;
    return -1;
}

const char *import_name_layer(importer *in, int index, span name) {
    in->def.layer_count = index;
    if (index == GS_MAX_LAYERS)
        return "a map has at most 16 layers";
    if (import_find_layer(in, name) >= 0)
        return "each layer needs a name of its own";
    char *kept = in->layer_names[index];
    snprintf(kept, sizeof *in->layer_names, "%.*s", SPAN_ARGUMENTS(name));
    if (name.length > GS_MAX_NAME || !gs_name_is_valid(kept))
        return gs_status_text(GS_ERROR_NAME);
    in->def.layer_names[in->def.layer_count++] = kept;
    return NULL;
}

bool import_unpack(importer *in, span base64, compression method, size_t size, const char *what,
                   buffer *out) {
    if (!import_count(in, (uint64_t)size * WORK_OF_AN_UNPACKED_BYTE))
        return false;
    buffer packed = import_buffer(in);
    buffer_rewind(out, 0);
    out->limit = size;
    bool is_base64 = base64_decode(&packed, base64.text, base64.length);
    bool has_memory = packed.failure == BUFFER_OK;
    /* Growing step by step would copy it all again, but a bare claim to a size reserves little. */
    size_t plausible = packed.length * DEFLATE_BEST_RATIO;
    buffer_reserve(out, size < plausible ? size : plausible);
    bool is_whole = is_base64 && has_memory && decompress(method, packed.data, packed.length, out);
    buffer_free(&packed);

    if (!has_memory || out->failure == BUFFER_NO_MEMORY)
        return problem_out_of_memory(in->p);
    if (!is_base64)
        return import_fail(in, "%s is not base64", what);
    if (!is_whole)
        return import_fail(in, "%s is damaged, or not compressed in the way declared", what);
    if (out->failure == BUFFER_PAST_LIMIT || out->length > size)
        return import_fail(in, "%s holds more than the %zu bytes of its declared size", what, size);
    return out->length == size ||
           import_fail(in, "%s holds %zu bytes, and its declared size needs %zu", what, out->length,
                       size);
}
