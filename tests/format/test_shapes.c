/* Painted shapes against oracles that judge each tile by itself. */
#include <math.h>

#include "format/shapes.h"
#include "support/random.h"
#include "support/testing.h"

enum {
    SIDE = 8,
    STEPS = 4, /* in a tile; corners lie on these, so that touching is common */
    ROUNDS = 20000
};

/* Whether some axis has the triangle wholly on one side of the tile, in whole numbers. */
static bool is_separated(const gs_tile *corners, int x, int y) {
    for (int i = 0; i < 5; i++) {
        gs_tile a = corners[i % 3], b = corners[(i + 1) % 3];
        gs_tile axis = i < 3 ? (gs_tile){a.y - b.y, b.x - a.x} : (gs_tile){i == 3, i == 4};
        int above = 0, below = 0;
        for (int k = 0; k < 12; k++) {
            int gap = axis.x * (corners[k / 4].x - (x + k % 2) * STEPS) +
                      axis.y * (corners[k / 4].y - (y + k / 2 % 2) * STEPS);
            above += gap >= 0;
            below += gap <= 0;
        }
        if (above == 12 || below == 12)
            return true;
    }
    return false;
}

START_TEST(triangles) {
    rng r = {1};
    for (int round = 0; round < ROUNDS; round++) {
        gs_tile t[3];
        gs_vec2 points[3];
        for (int i = 0; i < 3; i++) {
            t[i].x = rng_between(&r, -2 * STEPS, (SIDE + 2) * STEPS);
            t[i].y = rng_between(&r, -2 * STEPS, (SIDE + 2) * STEPS);
            points[i] = (gs_vec2){(double)t[i].x / STEPS, (double)t[i].y / STEPS};
        }
        if ((t[1].x - t[0].x) * (t[2].y - t[0].y) == (t[2].x - t[0].x) * (t[1].y - t[0].y))
            continue;
        gs_layers tiles[SIDE * SIDE] = {0};
        paint_polygon(&(canvas){tiles, SIDE, SIDE, 1}, points, 3);
        for (int i = 0; i < SIDE * SIDE; i++)
            REQUIRE(tiles[i] == !is_separated(t, i % SIDE, i / SIDE), "round %d, tile %d", round,
                    i);
    }
}
END_TEST

/* From the origin to the tile, in the frame where the ellipse is the unit circle. */
static double distance_to_tile(gs_vec2 centre, gs_vec2 a, gs_vec2 b, int x, int y) {
    if (centre.x >= x && centre.x <= x + 1 && centre.y >= y && centre.y <= y + 1)
        return 0;
    gs_vec2 corners[4];
    double determinant = a.x * b.y - a.y * b.x, least = INFINITY;
    for (int i = 0; i < 4; i++) {
        double dx = x + (i == 1 || i == 2) - centre.x, dy = y + (i >= 2) - centre.y;
        corners[i] =
            (gs_vec2){(dx * b.y - dy * b.x) / determinant, (dy * a.x - dx * a.y) / determinant};
    }
    for (int i = 0; i < 4; i++) {
        gs_vec2 p = corners[i], d = {corners[(i + 1) % 4].x - p.x, corners[(i + 1) % 4].y - p.y};
        double t = fmin(1, fmax(0, -(p.x * d.x + p.y * d.y) / (d.x * d.x + d.y * d.y)));
        least = fmin(least, hypot(p.x + t * d.x, p.y + t * d.y));
    }
    return least;
}

static gs_vec2 random_vector(rng *r, double low, double high) {
    double x = low + rng_unit(r) * (high - low);
    return (gs_vec2){x, low + rng_unit(r) * (high - low)};
}

START_TEST(ellipses) {
    rng r = {2};
    for (int round = 0; round < ROUNDS / 4; round++) {
        gs_vec2 centre = random_vector(&r, -1, SIDE + 1);
        gs_vec2 a = random_vector(&r, -4, 4), b = random_vector(&r, -4, 4);
        if (fabs(a.x * b.y - a.y * b.x) < 0.5)
            continue;
        gs_layers tiles[SIDE * SIDE] = {0};
        paint_ellipse(&(canvas){tiles, SIDE, SIDE, 1}, centre, a, b);
        for (int i = 0; i < SIDE * SIDE; i++) {
            double distance = distance_to_tile(centre, a, b, i % SIDE, i / SIDE);
            /* The margin allows for snapping. */
            REQUIRE(tiles[i] ? distance < 1.003 : distance > 0.997, "round %d, tile %d", round, i);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, triangles);
    tcase_add_test(tests, ellipses);
}
