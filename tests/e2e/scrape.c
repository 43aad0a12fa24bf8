#include "e2e/scrape.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "e2e/expect.h"

double scrape(client *c, const char *series) {
    const char *start = quoted(text_of("\n%s ", series));
    const char *line =
        client_get(c, "/metrics") == 200 ? memmem(c->body, c->length, start, strlen(start)) : NULL;
    return line ? strtod(line + strlen(start), NULL) : NAN;
}

bool scrape_until(client *c, const char *series, double value) {
    char name[256]; /* `series` may come from text_of, which would reuse it meanwhile */
    snprintf(name, sizeof name, "%s", series);
    for (int tries = 0; tries < 3000; tries++) {
        if (scrape(c, name) == value)
            return true;
        poll(NULL, 0, 10);
    }
    return false;
}
