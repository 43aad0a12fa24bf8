/* Initialisers, in tiles, for tables of examples. */
#ifndef TESTS_LITERALS_H
#define TESTS_LITERALS_H

#include <gridsweep/body.h>

#define IN_STEPS(tiles) ((int32_t)(GS_ONE * (tiles)))

// clang-format off
#define AT(x, y) {IN_STEPS(x), IN_STEPS(y)}
#define BOX(width, height) {GS_SHAPE_BOX, IN_STEPS(width) / 2, IN_STEPS(height) / 2, {0}}
#define CIRCLE(radius) {GS_SHAPE_CIRCLE, IN_STEPS(radius), IN_STEPS(radius), {0}}
// clang-format on

#endif
