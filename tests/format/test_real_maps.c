/* Files saved by the editors themselves. These run when MAPS is given. */
#include <stdio.h>

#include "format/importing.h"
#include "support/grid.h"
#include "support/limits.h"

static const gs_map *load(const char *name, import_options options) {
    buffer file = read_whole_file(real_map_path(name));
    imported got = import_bytes(file.data, file.length, options);
    REQUIRE(got.map, "%s: %s", name, got.problem.detail);
    buffer_free(&file);
    return got.map;
}

/* The counts come from decoding the files with Python's standard library. */
static const struct {
    const char *pattern, *names[8];
    import_options options;
    int64_t blocked;
} SAME_CELLS[] = {
    {"tiled/rs-tiled/tiled_%s.tmx",
     {"csv", "base64", "base64_external", "base64_gzip", "base64_zlib", "base64_zstandard"},
     {.solid_layers = "Tile Layer 1"},
     161},
    {"tiled/pytiled_parser/%s/map.json",
     {"all_layer_types", "b64", "b64_gzip", "b64_zlib", "b64_zstd"},
     {.solid_values = "2,9-12,48"},
     6},
    {"tiled/excalibur/example-city-%s.tmx", {"zlib", "zstd"}, {0}, 851},
    {"images/testmap.%s", {"pgm", "png"}, {0}, 29},
    {"images/%s.pgm", {"depot"}, {0}, 5947},
    {"ldtk/%s.csv", {"Collisions"}, {0}, 42},
    {"ldtk/%s.ldtk", {"AutoLayers_1_basic"}, {0}, 484},
    {"ldtk/%s.ldtk",
     {"Test_file_for_API_showing_all_features"},
     {.level = "Everything", .solid_layers = "IntGrid_without_rules", .solid_values = "second"},
     16},
    {"tiled/rs-tiled/tiled_%s.tmx", {"flipped"}, {.solid_values = "3"}, 4},
    {"tiled/rs-tiled/tiled_%s.tmx", {"group_layers"}, {.solid_layers = "group-1,tile-1"}, 18},
    {"tiled/rs-tiled/tiled_%s.tmx", {"base64_zlib_infinite"}, {.solid_layers = "Ground"}, 273},
    {"tiled/rs-tiled/tiled_%s.tmx", {"xml"}, {.solid_layers = "Tile Layer 1"}, 70},
};

START_TEST(the_same_cells_give_one_checksum) {
    uint64_t checksum = 0;
    for (size_t i = 0; SAME_CELLS[_i].names[i]; i++) {
        char name[128];
        snprintf(name, sizeof name, SAME_CELLS[_i].pattern, SAME_CELLS[_i].names[i]);
        const gs_map *map = load(name, SAME_CELLS[_i].options);
        ck_assert_int_eq(gs_map_blocked_count(map, 0), SAME_CELLS[_i].blocked);
        checksum = i ? checksum : gs_map_checksum(map);
        ck_assert_msg(gs_map_checksum(map) == checksum, "%s differs", name);
        gs_map_release(map);
    }
}
END_TEST

static const char *const BENCHMARK_MAPS[] = {"movingai/Berlin_0_512.map", "movingai/brc202d.map",
                                             "movingai/petrifiedforest.map"};

START_TEST(benchmark_maps_match_a_plain_reader) {
    const gs_map *map = load(BENCHMARK_MAPS[_i], (import_options){0});
    grid g = grid_read_movingai(real_map_path(BENCHMARK_MAPS[_i]));
    const gs_map *expected = grid_to_map(&g);
    buffer ours = export_whole(map, "text", 0), theirs = export_whole(expected, "text", 0);
    ck_assert(strcmp(ours.data, theirs.data) == 0);
    buffer_free(&ours);
    buffer_free(&theirs);
    gs_map_release(expected);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    if (!real_map_path(""))
        return;
    tcase_add_loop_test(tests, the_same_cells_give_one_checksum, 0, COUNT_OF(SAME_CELLS));
    tcase_add_loop_test(tests, benchmark_maps_match_a_plain_reader, 0, COUNT_OF(BENCHMARK_MAPS));
}
