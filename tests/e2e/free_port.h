#ifndef TESTS_FREE_PORT_H
#define TESTS_FREE_PORT_H

/* Listens on a free loopback port, and returns the socket. */
int listen_on_free_port(int *port);

/* For a program that cannot choose its own: a port that was free a moment ago. */
int free_port(void);

#endif
