/* Every pair of shapes on a lattice of 4 x 4 points, which holds each degenerate case many times.
 * No determinant there exceeds 18, so the oracle tries each fraction with such a denominator. */
#include <gridsweep/intersect.h>

#include <math.h>

#include "support/testing.h"

typedef struct shape {
    int ax, ay, bx, by;
} shape;

static shape shape_number(int n) {
    return (shape){n & 3, n >> 2 & 3, n >> 4 & 3, n >> 6};
}

static bool is_between(int value, int a, int b) {
    return (value - a) * (value - b) <= 0;
}

static double first_common_time(shape s, shape other, bool filled) {
    double first = INFINITY;
    for (int d = 1; d <= 18; d++) {
        for (int n = 0; n <= d; n++) {
            int x = s.ax * d + (s.bx - s.ax) * n, y = s.ay * d + (s.by - s.ay) * n;
            bool in_line = (x - other.ax * d) * (other.by - other.ay) ==
                           (y - other.ay * d) * (other.bx - other.ax);
            if ((filled || in_line) && is_between(x, other.ax * d, other.bx * d) &&
                is_between(y, other.ay * d, other.by * d))
                first = fmin(first, (double)n / d);
        }
    }
    return first;
}

static gs_segment scaled(shape s, double scale) {
    return (gs_segment){{(s.ax - 1) * scale, (s.ay - 1) * scale},
                        {(s.bx - 1) * scale, (s.by - 1) * scale}};
}

static void check(gs_crossing crossing, gs_segment s, double t, int pair) {
    REQUIRE(crossing.intersects == (t <= 1), "verdict of pair %d", pair);
    REQUIRE(t > 1 || (fabs(crossing.t - t) < 1e-15 &&
                      fabs(crossing.point.x - s.from.x - t * (s.to.x - s.from.x)) < 1e-5 &&
                      fabs(crossing.point.y - s.from.y - t * (s.to.y - s.from.y)) < 1e-5),
            "first point of pair %d", pair);
}

START_TEST(every_small_pair) {
    static const double scales[] = {1, 1.0 / GS_ONE, GS_MAX_PLAIN_COORDINATE / 2};
    for (int pair = 0; pair < 1 << 16; pair++) {
        shape a = shape_number(pair & 255), b = shape_number(pair >> 8);
        gs_segment s = scaled(a, scales[pair % 3]), other = scaled(b, scales[pair % 3]);
        gs_crossing crossing;
        REQUIRE(gs_intersect_segment(s, other, &crossing) == GS_OK, "pair %d", pair);
        check(crossing, s, first_common_time(a, b, false), pair);

        gs_vec2 size = {other.to.x - other.from.x, other.to.y - other.from.y};
        gs_status status = gs_intersect_rect(s, other.from, size, &crossing);
        REQUIRE(status == (size.x > 0 && size.y > 0 ? GS_OK : GS_ERROR_SIZE), "pair %d", pair);
        if (status == GS_OK)
            check(crossing, s, first_common_time(a, b, true), pair);
    }
}
END_TEST

START_TEST(bad_coordinates_are_refused) {
    gs_segment good = {{0, 0}, {1, 1}};
    gs_crossing crossing;
    ck_assert_int_eq(gs_intersect_segment(good, (gs_segment){{NAN, 0}, {1, 1}}, &crossing),
                     GS_ERROR_COORDINATE);
    ck_assert_int_eq(gs_intersect_rect(good, good.to, (gs_vec2){1, 1e9}, &crossing),
                     GS_ERROR_COORDINATE);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_small_pair);
    tcase_add_test(tests, bad_coordinates_are_refused);
}
