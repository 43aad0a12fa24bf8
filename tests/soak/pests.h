/* The soak's bad clients: silent, dripping, aborting, never reading, and speaking nonsense. */
#ifndef TESTS_PESTS_H
#define TESTS_PESTS_H

#include "e2e/client.h"

#define PEST_COUNT 60

typedef struct pests {
    client clients[PEST_COUNT];
    uint64_t connections; /* made so far */
    uint64_t cut;         /* of those that would have stayed, by the daemon */
} pests;

void pests_init(pests *p, const char *address);
/* Each misbehaves a little more, and starts again if its connection has ended. */
void pests_act(pests *p);
void pests_leave(pests *p);

#endif
