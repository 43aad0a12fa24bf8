/* Each appends a rectangle of the map to `out`, and leaves any failure there. */
#ifndef FORMAT_WRITERS_H
#define FORMAT_WRITERS_H

#include "format/format.h"

void write_document(const gs_map *map, const export_options *options, buffer *out);
void write_png(const gs_map *map, const export_options *options, buffer *out);

static inline gs_rect row_of_rect(gs_rect rect, int32_t row) {
    return (gs_rect){rect.x, rect.y + row, rect.width, 1};
}

/* Frees a writer's scratch, and passes on its failure. */
static inline void end_scratch(buffer *scratch, buffer *out) {
    if (scratch->failure != BUFFER_OK && out->failure == BUFFER_OK)
        out->failure = scratch->failure;
    buffer_free(scratch);
}

#endif
