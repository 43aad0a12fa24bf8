/* What queries on bodies cost. Each function returns as exchange_spend does. */
#ifndef API_BODY_WORK_H
#define API_BODY_WORK_H

#include <gridsweep/body.h>

#include "api/query.h"

/* What writing one tile's column and row costs, in tiles of work. */
#define WORK_OF_A_LISTED_TILE 32

/* A body on a segment, which has no length if it stands still. */
typedef struct passage {
    const gs_body *body;
    const gs_filter *filter;
    gs_point from, to;
} passage;

/* Before `count` sweeps that are each no longer than the segment. */
bool body_spend_on_sweeps(call *c, const passage *p, unsigned count);
/* Before listing every tile that the body overlaps on the segment. */
bool body_spend_on_tiles(call *c, const passage *p);
/* Before listing those that it overlaps where it stands. */
bool body_spend_on_overlap(call *c, const passage *p);

/* Before a search for a free place, if the body does not fit at `from`. Only `ignore` can make one
 * too long for a request. */
bool body_afford_search(call *c, const passage *p);
/* After a search for a free place, whose cost is not known before. It never refuses the answer that
 * is already there, but may leave nothing for the rest of a batch. */
bool body_spend_on_search(call *c, const passage *p, uint64_t work);

#endif
