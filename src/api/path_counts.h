/* How many path queries this process has answered, by the stage that settled them. */
#ifndef API_PATH_COUNTS_H
#define API_PATH_COUNTS_H

#include <gridsweep/path.h>

void path_counts_add(gs_path_status status);

/* `searched` counts the statuses found, partial and budget. */
void path_counts_read(uint64_t *direct, uint64_t *unreachable, uint64_t *searched);

#endif
