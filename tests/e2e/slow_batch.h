/* A request that runs for seconds: thousands of long searches on a noisy map. */
#ifndef TESTS_SLOW_BATCH_H
#define TESTS_SLOW_BATCH_H

#include "e2e/client.h"

#define SLOW_MAP "/v1/maps/slow"

void slow_batch_put_map(client *c);

/* Sends one on a new connection, and does not wait. `edits` is the JSON inside its list of edits.
 */
client slow_batch_send(const char *address, const char *edits);

#endif
