#ifndef DAEMON_SERVE_H
#define DAEMON_SERVE_H

#include "daemon/setup.h"

/* Serves until SIGTERM or SIGINT. False, after logging why, if it could not start. */
bool serve(setup *settings);

#endif
