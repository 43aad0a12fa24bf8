/* A well-behaved client of the soak. It has a match of its own, of which it keeps a copy to check
 * every answer against the oracle, and one obstacle on a map that all players edit at once. */
#ifndef TESTS_PLAYER_H
#define TESTS_PLAYER_H

#include "e2e/client.h"
#include "support/grid.h"

#define PLAYER_CONNECTIONS 125
#define SOAK_MAP_SIDE 128

typedef struct player {
    int number;
    const grid *template; /* the maps "template" and "commons" start as this */
    rng random;
    client connections[PLAYER_CONNECTIONS];
    grid match;
    uint64_t version;
    bool durable;
    gs_tile camp; /* where its obstacle stands on the commons */
    uint64_t requests, answers, edits, commons_edits, clones;
    buffer latencies; /* of float, in seconds */
} player;

void player_join(player *p, int number, const grid *template, const char *address);
/* Makes one request, on the next connection. Gives up on anything but the right reply. */
void player_act(player *p);
/* Gives up unless the daemon has each edit that it acknowledged; after a restart, each durable one.
 */
void player_check_maps(player *p, client *c, bool restarted);
void player_disconnect(player *p);
void player_free(player *p);

/* The first layer as rows of . and #, for the caller to free. */
char *soak_rows(const grid *g);

#endif
