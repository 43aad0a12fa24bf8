/* Stored records must open in every later release. Never change these bytes or checksums. */
#include <gridsweep/costs.h>

#include <stdio.h>

#include "store/record.h"
#include "store/record_layout.h"
#include "support/grid.h"
#include "support/testing.h"

static const char map_version_1[] =
    "014d0000ffbccc5d030000000100000000000000000050409a9999999999a93f00000000000020c000000000"
    "0000004001020100010000006665657400657965730001010200000000000000000002000000010000000000"
    "0000666f670078016360606460660081dfffffff6700f2001a1403fe";
static const char edits_version_1[] =
    "014500002e4c9a80030000000003000002000000000000000100000001000000070000000002000000000000"
    "0000000000000000000000000000000000666f67000100000001000000000000000100000001000000000000"
    "0068757400";

static const char map_version_2[] =
    "024d00003ffbb3ce030000000100000000000000000050409a9999999999a93f00000000000020c000000000"
    "0000004001020100020000000200666565740065796573000101020000000000000000000200000001000000"
    "00000000666f6700010503000200000000000000010000000100000000000000050000800000000067617465"
    "0078016360606460660081dfffffff6700f218ffff0700290e05fd";
static const char edits_version_2[] =
    "02450000e050b041020000000104000002000000000000000100000001000000000000000500008000000000"
    "6761746500000800000100000000000000020000000100000000000000000000000200ff0000";

static size_t from_hex(const char *hex, unsigned char *bytes) {
    size_t length = 0;
    while (sscanf(hex + 2 * length, "%2hhx", &bytes[length]) == 1)
        length++;
    return length;
}

START_TEST(version_1_opens_whole) {
    unsigned char bytes[256];
    problem p;
    const gs_map *map = record_read_map(bytes, from_hex(map_version_1, bytes), NULL, NULL, &p);
    const gs_map_def *def = gs_map_describe(map);
    ck_assert(def && def->width == 3 && def->tile_size.y == 0.05 && def->origin.x == -8 &&
              def->outside_open);
    ck_assert(gs_map_find_layer(map, "eyes") == 1 && gs_map_find_obstacle(map, "fog")->blocks == 2);
    ck_assert(gs_map_checksum(map) == 0x1e631f8cf226cc20U);

    const gs_map *edited =
        record_apply_edits(bytes, from_hex(edits_version_1, bytes), map, NULL, &(uint64_t){0}, &p);
    gs_layers tiles[3];
    int32_t heights[3];
    ck_assert_int_eq(gs_map_read_blocking(edited, (gs_rect){0, 0, 3, 1}, tiles), GS_OK);
    ck_assert_int_eq(gs_map_read_heights(edited, (gs_rect){0, 0, 3, 1}, heights), GS_OK);
    ck_assert_mem_eq(tiles, ((gs_layers[]){0, 3, 0}), sizeof tiles);
    ck_assert_mem_eq(heights, ((int32_t[]){0, -5, 7}), sizeof heights);
    ck_assert(gs_map_checksum(edited) == 0xe1862b2cb8f42ca3U);
    gs_map_release(map);
    gs_map_release(edited);
}
END_TEST

static const gs_map *read_hex(const char *hex) {
    unsigned char bytes[256];
    return record_read_map(bytes, from_hex(hex, bytes), NULL, NULL, &(problem){0});
}

static void expect_costs(const gs_map *map, int layer, const uint8_t wanted[3]) {
    uint8_t costs[3];
    ck_assert_int_eq(gs_map_read_costs(map, layer, (gs_rect){0, 0, 3, 1}, costs), GS_OK);
    ck_assert_mem_eq(costs, wanted, sizeof costs);
}

/* The edits turn the map of version 1 into that of version 2. */
START_TEST(version_2_opens_whole) {
    unsigned char bytes[256];
    problem p;
    const gs_map *plain = read_hex(map_version_1);
    const gs_map *both[] = {read_hex(map_version_2),
                            record_apply_edits(bytes, from_hex(edits_version_2, bytes), plain, NULL,
                                               &(uint64_t){0}, &p)};
    for (int i = 0; i < 2; i++) {
        ck_assert(gs_map_checksum(both[i]) == 0x5c6d20765454eaa6U);
        ck_assert(gs_map_find_obstacle(both[i], "gate")->open_to == 0x80000005U);
        ck_assert(gs_map_find_obstacle(both[i], "fog")->open_to == 0);
        expect_costs(both[i], 0, (uint8_t[]){1, 1, 1});
        expect_costs(both[i], 1, (uint8_t[]){1, 255, 255});
        gs_map_release(both[i]);
    }
    gs_map_release(plain);
}
END_TEST

START_TEST(a_map_is_written_in_the_first_format_that_holds_it) {
    const gs_map *map = read_hex(_i == 1 ? map_version_1 : map_version_2);
    buffer record = {0};
    record_write_map(&record, map);
    ck_assert_int_eq(record.data[0], _i);
    buffer_free(&record);
    gs_map_release(map);
}
END_TEST

START_TEST(costs_of_many_bands_and_layers_come_back) {
    rng r = {7};
    grid g = grid_random(&r, 70, 150, 0.1, 0);
    g.heights[9000] = 5;
    const gs_map *map, *costly;
    ck_assert_int_eq(gs_map_create(&g.def, g.tiles, g.heights, NULL, &map), GS_OK);
    gs_edit edits[40];
    for (int i = 0; i < 40; i++)
        edits[i] =
            (gs_edit){GS_EDIT_FILL, {i, 3 * i, 30, 33}, .cost_layers = 1 + i % 3, .cost = 255 - i};
    ck_assert_int_eq(gs_map_edit(map, edits, 40, &costly, NULL), GS_OK);
    buffer record = {0};
    record_write_map(&record, costly);
    const gs_map *loaded = record_read_map(record.data, record.length, NULL, NULL, &(problem){0});
    ck_assert(gs_map_costly_layers(loaded) == 3 &&
              gs_map_checksum(loaded) == gs_map_checksum(costly));
    gs_map_release(map);
    gs_map_release(costly);
    gs_map_release(loaded);
    buffer_free(&record);
    grid_free(&g);
}
END_TEST

START_TEST(a_later_format_is_not_damage) {
    unsigned char bytes[256];
    size_t length = from_hex(map_version_2, bytes);
    bytes[0] = FORMAT_LATEST + 1;
    uint32_t crc = record_crc(bytes, length);
    memcpy(bytes + offsetof(record_header, crc), &crc, sizeof crc);
    problem p;
    ck_assert(!record_read_map(bytes, length, NULL, NULL, &p) && p.code == PROBLEM_NEWER_FORMAT);
}
END_TEST

START_TEST(any_cut_or_flipped_bit_is_damage) {
    unsigned char bytes[256];
    size_t length = from_hex(_i == 1 ? map_version_1 : map_version_2, bytes);
    problem p;
    for (size_t i = 0; i < 8 * length; i++) {
        REQUIRE(!record_read_map(bytes, i / 8, NULL, NULL, &p) && p.code == PROBLEM_DAMAGED_MAP,
                "cut %zu", i / 8);
        bytes[i / 8] ^= 1 << i % 8;
        REQUIRE(!record_read_map(bytes, length, NULL, NULL, &p) && p.code == PROBLEM_DAMAGED_MAP,
                "bit %zu", i);
        bytes[i / 8] ^= 1 << i % 8;
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, version_1_opens_whole);
    tcase_add_test(tests, version_2_opens_whole);
    tcase_add_loop_test(tests, a_map_is_written_in_the_first_format_that_holds_it, 1, 3);
    tcase_add_test(tests, costs_of_many_bands_and_layers_come_back);
    tcase_add_test(tests, a_later_format_is_not_damage);
    tcase_add_loop_test(tests, any_cut_or_flipped_bit_is_damage, 1, 3);
}
