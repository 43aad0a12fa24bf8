/* Each searching thread's gs_search. Between requests it keeps a bounded amount of memory, which
 * like the thread's stack is outside the budget; a search that needs more borrows it. */
#ifndef API_SEARCH_SCRATCH_H
#define API_SEARCH_SCRATCH_H

#include <gridsweep/path.h>

/* NULL if out of memory; otherwise call search_scratch_end once the path has been read. */
gs_search *search_scratch_begin(const gs_allocator *lender);
void search_scratch_end(void);

#endif
