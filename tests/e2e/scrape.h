/* Reads a daemon's /metrics. */
#ifndef TESTS_SCRAPE_H
#define TESTS_SCRAPE_H

#include "e2e/client.h"

/* The value of a series, named with its labels and with ' for "; NaN if it is absent. */
double scrape(client *c, const char *series);
/* Waits until it has that value; false if it has not after half a minute. */
bool scrape_until(client *c, const char *series, double value);

#endif
