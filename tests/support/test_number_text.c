#include <gridsweep/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/number.h"
#include "support/random.h"
#include "support/scratch.h"
#include "support/testing.h"

static char text[2 * NUMBER_MAX_TEXT];

static const char *ended(char *end) {
    *end = '\0';
    return text;
}

START_TEST(known_texts) {
    ck_assert_str_eq(ended(number_write_integer(text, INT64_MIN)), "-9223372036854775808");
    ck_assert_str_eq(ended(number_write_integer(text, 1000)), "1000");
    ck_assert_str_eq(ended(number_write_exact(text, 0.05)), "0.05");
    ck_assert_str_eq(ended(number_write_exact(text, -0.0)), "0");
    ck_assert_str_eq(ended(number_write_exact(text, 0.1 + 0.2)), "0.30000000000000004");
    ck_assert_str_eq(ended(number_write_rounded(text, -M_SQRT1_2)), "-0.707106781187");
    ck_assert_str_eq(ended(number_write_rounded(text, 0.9999999999999)), "1");
    ck_assert_str_eq(ended(number_write_snapped(text, 1, 0, 1)), "0.00002");
    ck_assert_str_eq(ended(number_write_snapped(text, 6554, 0, 1)), "0.1");
}
END_TEST

START_TEST(a_coordinate_is_the_shortest_that_snaps_back) {
    static const double frames[][2] = {{0, 1},      {0, 48},      {-3.7, 0.05},
                                       {1e3, 1e-6}, {-1e15, 1e6}, {0.1, 64}};
    rng r = {1};
    for (int i = 0; i < 60000; i++) {
        double origin = frames[i % 6][0], size = frames[i % 6][1];
        int32_t most = i % 5 ? 3 * GS_ONE : GS_MAX_COORDINATE * GS_ONE;
        int32_t snapped = rng_between(&r, -most, most), back;
        double value = strtod(ended(number_write_snapped(text, snapped, origin, size)), NULL);
        REQUIRE(gs_snap(value, origin, size, &back) == GS_OK && back == snapped, "%s", text);
        gs_vec2 pair;
        number_snapped_points(&(gs_point){0, snapped}, 1, (gs_vec2){0, origin}, (gs_vec2){1, size},
                              &pair);
        REQUIRE(pair.x == 0 && pair.y == value, "%.17g for %s", pair.y, text);
        const char *point = strchr(text, '.');
        const char *shorter =
            point ? text_of("%.*f", (int)strlen(point) - 2, origin + snapped * size / GS_ONE)
                  : NULL;
        REQUIRE(!shorter || gs_snap(strtod(shorter, NULL), origin, size, &back) != GS_OK ||
                    back != snapped,
                "%s would do for %s", shorter, text);
    }
}
END_TEST

START_TEST(doubles_survive_writing_and_reading) {
    rng r = {2};
    for (int i = 0; i < 60000; i++) {
        double value = rng_unit(&r) - 0.5, read;
        value *= pow(10, rng_between(&r, -14, 18));
        value = i & 1 ? value : strtod(text_of("%.*f", i / 2 % 9, value), NULL);
        ended(number_write_exact(text, value));
        REQUIRE(strtod(text, NULL) == value && number_read(text, strlen(text), &read) &&
                    read == value,
                "%s", text);
        REQUIRE(fabs(strtod(ended(number_write_rounded(text, value)), NULL) - value) <=
                    1e-11 * fabs(value),
                "%s", text);
    }
    static const char *const refused[] = {"",    "-",   ".",     "1..2", "1e", "0x1",
                                          "inf", "nan", "1e999", "1 ",   "1,2"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        ck_assert_msg(!number_read(refused[i], strlen(refused[i]), &(double){0}), "%s", refused[i]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, known_texts);
    tcase_add_test(tests, a_coordinate_is_the_shortest_that_snaps_back);
    tcase_add_test(tests, doubles_survive_writing_and_reading);
}
