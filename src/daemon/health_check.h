#ifndef DAEMON_HEALTH_CHECK_H
#define DAEMON_HEALTH_CHECK_H

#include "daemon/options.h"

/* Asks /readyz of the daemon that has these settings, so that an image needs no HTTP client. */
bool health_check(const options *o, problem *p);

#endif
