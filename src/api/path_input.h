/* What `path` and `reachable` share: their input, and the stages that a connection's thread runs.
 */
#ifndef API_PATH_INPUT_H
#define API_PATH_INPUT_H

#include <gridsweep/path.h>

#include "api/body_fields.h"
#include "api/filter_fields.h"

/* How many tiles of a request's work one unit of gs_path.work is. */
#define TILES_A_PATH_WORK 8

typedef struct path_input {
    gs_point from, to;
    body_input body;
    filter_input walls;
    gs_path_mode mode;
    bool nearest;
    double goal_range;
    int64_t max_nodes;
} path_input;

/* Fills `*asked`, which points into `in`, and calls gs_path_settle with the regions at hand. */
bool path_settle(call *c, const path_input *in, gs_path_query *asked, gs_point points[2],
                 gs_path *path);

/* The later stages, whose work is known only afterwards. This moves to the lane, checks that the
 * request can afford `most_tiles`, and gives regions to release, which may be NULL. */
bool path_prepare(call *c, const gs_path_query *asked, lane wanted, uint64_t most_tiles,
                  const gs_regions **regions);

/* Charges for the work done since path_prepare, up to what the request has left. */
void path_charge(call *c, uint64_t work);

#endif
