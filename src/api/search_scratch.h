/* Each searching thread's gs_search, all of it within the budget. What threads keep between
 * requests is at most half of the part that is set aside for requests. */
#ifndef API_SEARCH_SCRATCH_H
#define API_SEARCH_SCRATCH_H

#include <gridsweep/path.h>

#include "store/budget.h"

/* NULL if out of memory; otherwise call search_scratch_end once the path has been read. `memory`
 * must outlive the thread, unless it is too small for anything to be kept. */
gs_search *search_scratch_begin(const budget *memory);
void search_scratch_end(const budget *memory);

#endif
