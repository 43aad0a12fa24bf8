/* Three daemons on the test's PostgreSQL. */
#ifndef TESTS_NODES_H
#define TESTS_NODES_H

#include <poll.h>

#include "e2e/expect.h"
#include "store/backend.h"

#define NODES 3

#define MAP "/v1/maps/m"
#define PLACE(id) "{'edits':[{'op':'place','id':'" id "','rect':[0,0,1,1]}]}"

/* Polls for up to a minute. */
#define EVENTUALLY(condition)                                                                      \
    for (int tries = 0; !(condition); poll(NULL, 0, 10))                                           \
    REQUIRE(++tries < 6000, "never came true: %s", #condition)

extern process nodes[NODES];
extern client clients[NODES];
extern client *const a, *const b, *const c;

void start_node(int i, const char *url, const char *memory);
void stop_node(int i);
void start_nodes(void);
void stop_nodes(void);
/* HAProxy with the shipped config, before the nodes. */
process start_proxy(void);

/* Has postgres.sh "crash" or "start" the server. */
void postgres(const char *action);
/* Ends every daemon's connections, as a restart of a pooler would. */
void drop_connections(void);

void expect_no_password(const char *text);
/* Whether MAP is at that version there. */
bool is_at(client *node, double version);
double metric(client *node, const char *name_part);

#endif
