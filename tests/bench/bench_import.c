/* Load time of each format at 1024 x 1024 and at ten times that area, which should grow linearly.
 */
#include <endian.h>
#include <malloc.h>
#include <stdio.h>

#include "bench/bench.h"
#include "format/compression.h"
#include "format/format.h"
#include "format/zipping.h"
#include "support/base64.h"
#include "support/counting_allocator.h"
#include "support/limits.h"

enum {
    SMALL_SIDE = 1024,
    LARGE_SIDE = 3238,
    ROUNDS = 3
};

#define TMX_START                                                                                  \
    "<map width='@' height='@' tilewidth='16' tileheight='16'><layer name='Walls'><data "
/* At subdivide=2, the triangle overlaps three of the four tiles. */
#define SHAPES_START                                                                               \
    "<map width='@' height='@' tilewidth='16' tileheight='16'><tileset firstgid='1'><tile "        \
    "id='0'><objectgroup><object><polygon points='0,0 16,0 "                                       \
    "0,16'/></object></objectgroup></tile></tileset><layer><data "
#define TMX_END "</data></layer></map>"

/* A file is exported, or else is `start`, the cells and `end`, with the side in place of '@'. */
static const struct sample {
    const char *name, *export_as, *start, *end;
    enum {
        CELLS_LISTED,
        CELLS_IN_ROWS,
        CELLS_PACKED,
        CELLS_GREY
    } cells;
    int64_t subdivide;
    bool is_zipped;
} SAMPLES[] = {
    {"JSON document", .export_as = "json"},
    {"text", .export_as = "text"},
    {"Moving AI", .export_as = "movingai"},
    {"PNG", .export_as = "png"},
    {"PGM", NULL, "P5 @ @ 255\n", "", .cells = CELLS_GREY},
    {"CSV", NULL, "", "", .cells = CELLS_IN_ROWS},
    {"TMX, CSV", NULL, TMX_START "encoding='csv'>", TMX_END, .cells = CELLS_LISTED},
    {"TMX, zlib", NULL, TMX_START "encoding='base64' compression='zlib'>", TMX_END,
     .cells = CELLS_PACKED},
    {"TMX in a zip", NULL, TMX_START "encoding='csv'>", TMX_END, .cells = CELLS_LISTED,
     .is_zipped = true},
    {"TMX, tile shapes", NULL, SHAPES_START "encoding='csv'>", TMX_END, .cells = CELLS_LISTED,
     .subdivide = 2},
    {"Tiled JSON", NULL,
     "{\"width\":@,\"height\":@,\"tilewidth\":16,\"tileheight\":16,"
     "\"layers\":[{\"name\":\"Walls\",\"data\":[",
     "]}]}", .cells = CELLS_LISTED},
    {"LDtk", NULL,
     "{\"layerInstances\":[{\"__type\":\"IntGrid\",\"__identifier\":\"Walls\",\"__cWid\":@,"
     "\"__cHei\":@,\"__gridSize\":16,\"intGridCsv\":[",
     "]}]}", .cells = CELLS_LISTED},
};

static void append_cells(buffer *out, const struct sample *s, const grid *g) {
    buffer gids = {0}, packed = {0};
    int32_t side = g->def.width, count = side * side;
    for (int32_t i = 0; i < count; i++) {
        bool blocks = g->tiles[i] & 1, ends_row = i % side == side - 1;
        if (s->cells == CELLS_PACKED) {
            buffer_append(&gids, &(uint32_t){htole32(blocks)}, sizeof(uint32_t));
        } else if (s->cells == CELLS_GREY) {
            buffer_append(out, blocks ? "\x01" : "\xff", 1);
        } else {
            buffer_append(out, blocks ? "1" : "0", 1);
            buffer_append(out, ",", s->cells == CELLS_IN_ROWS ? !ends_row : i + 1 < count);
            buffer_append(out, "\n", ends_row);
        }
    }
    if (gids.length) {
        compress_zlib(gids.data, gids.length, &packed);
        base64_append(out, packed.data, packed.length);
    }
    buffer_free(&gids);
    buffer_free(&packed);
}

typedef struct load {
    buffer file;
    counting_allocator scratch;
    int64_t blocked, subdivide;
} load;

static void run_load(void *context) {
    load *l = context;
    problem p;
    const gs_map *map = format_import(
        l->file.data, l->file.length,
        &(import_options){.scratch_allocator = &l->scratch.allocator, .subdivide = l->subdivide},
        &(import_report){0}, &p);
    if (!map || gs_map_blocked_count(map, 0) != l->blocked)
        give_up("a map was misread: %s", p.detail);
    gs_map_release(map);
}

static double seconds_to_load(const struct sample *s, const grid *g, const gs_map *map,
                              size_t *scratch_bytes) {
    load l = {.blocked = gs_map_blocked_count(map, 0) * (s->subdivide ? 3 : 1),
              .subdivide = s->subdivide};
    counting_allocator_init(&l.scratch);
    if (s->export_as) {
        export_options options = {s->export_as, {0, 0, g->def.width, g->def.height}, 0};
        format_export(map, &options, &l.file, &(problem){0});
    } else {
        for (const char *c = s->start; *c; c++) {
            if (*c == '@')
                buffer_printf(&l.file, "%d", g->def.width);
            else
                buffer_append(&l.file, c, 1);
        }
        append_cells(&l.file, s, g);
        buffer_append_text(&l.file, s->end);
    }
    if (s->is_zipped) {
        buffer zip = zip_of((zipped_file[]){{.name = "a.tmx", .text = buffer_text(&l.file)}, {0}});
        buffer_free(&l.file);
        l.file = zip;
    }
    buffer_text(&l.file);
    double seconds = bench_best_seconds(run_load, &l, ROUNDS);
    *scratch_bytes = l.scratch.peak_bytes;
    buffer_free(&l.file);
    return seconds;
}

int main(void) {
    /* By default malloc would keep the small map's pages between rounds, and not the large one's.
     */
    mallopt(M_MMAP_THRESHOLD, 128 * KIB);
    grid small = bench_generated_grid(SMALL_SIDE, 1), large = bench_generated_grid(LARGE_SIDE, 1);
    const gs_map *small_map = grid_to_map(&small), *large_map = grid_to_map(&large);
    printf("Loading a map       %d^2 ms  %d^2 ms   ratio  scratch bytes a tile\n", SMALL_SIDE,
           LARGE_SIDE);
    double worst = 0;
    for (const struct sample *s = SAMPLES; s < SAMPLES + COUNT_OF(SAMPLES); s++) {
        size_t scratch;
        double brief = seconds_to_load(s, &small, small_map, &scratch);
        double lengthy = seconds_to_load(s, &large, large_map, &scratch);
        printf("  %-16s %10.1f %10.1f %7.1f %10.1f\n", s->name, brief * 1e3, lengthy * 1e3,
               lengthy / brief, (double)scratch / (LARGE_SIDE * LARGE_SIDE));
        worst = lengthy / brief > worst ? lengthy / brief : worst;
    }
    /* Ten, with room for the larger map leaving the processor's caches. */
    bench_at_most("load time at ten times the area, worst ratio", worst, 15);
    gs_map_release(small_map);
    gs_map_release(large_map);
    grid_free(&small);
    grid_free(&large);
    return 0;
}
