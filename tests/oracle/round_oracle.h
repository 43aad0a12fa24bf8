/* Whether a circle can get from one place to another, by topology alone: no lattice and no search.
 * It shares no code with the library.
 *
 * Two blocking tiles that are nearer than the diameter are joined by a barrier, which the circle's
 * centre cannot cross. Two places are apart exactly if some loop of barriers winds round just one
 * of them, and so crosses the line between them an odd number of times. */
#ifndef TESTS_ROUND_ORACLE_H
#define TESTS_ROUND_ORACLE_H

#include <gridsweep/body.h>

#include "support/grid.h"

/* On the first layer of a map whose outside blocks. The circle fits at both places. */
bool oracle_circle_connects(const grid *g, const gs_body *circle, gs_point a, gs_point b);

#endif
