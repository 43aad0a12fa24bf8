/* The regions that a map has needed lately, kept in its attachment.
 *
 * Each kind, by layer and size of body, is built when first needed and brought up to date when next
 * needed, so an edit costs nothing here. A clone starts from its template's. */
#ifndef API_REGION_CACHE_H
#define API_REGION_CACHE_H

#include <gridsweep/path.h>

#include "store/map_version.h"

/* The latest regions of the kind that `query` needs, which may be of another version, or NULL. The
 * caller releases them. */
const gs_regions *region_cache_peek(const map_version *s, const gs_path_query *query);

/* The same, but current if there is room to keep them; if not, the library makes up for that in
 * scratch memory. Adds to `*work`, as gs_path.work counts it, for any that are built. */
const gs_regions *region_cache_refresh(const map_version *s, const gs_path_query *query,
                                       uint64_t *work);

#endif
