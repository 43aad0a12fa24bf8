/* Stored records must open in every later release. Never change these bytes or checksums. */
#include <stdio.h>

#include "store/record.h"
#include "support/testing.h"

static const char map_version_1[] =
    "014d0000ffbccc5d030000000100000000000000000050409a9999999999a93f00000000000020c000000000"
    "0000004001020100010000006665657400657965730001010200000000000000000002000000010000000000"
    "0000666f670078016360606460660081dfffffff6700f2001a1403fe";
static const char edits_version_1[] =
    "014500002e4c9a80030000000003000002000000000000000100000001000000070000000002000000000000"
    "0000000000000000000000000000000000666f67000100000001000000000000000100000001000000000000"
    "0068757400";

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

START_TEST(any_cut_or_flipped_bit_is_damage) {
    unsigned char bytes[256];
    size_t length = from_hex(map_version_1, bytes);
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
    tcase_add_test(tests, any_cut_or_flipped_bit_is_damage);
}
