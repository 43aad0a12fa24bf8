/* The settings made ready for use: checked against each other, sized to the machine, and with the
 * files that they name read in. It binds and writes nothing, so it is also --check-config. */
#ifndef DAEMON_SETUP_H
#define DAEMON_SETUP_H

#include "api/access.h"
#include "daemon/options.h"
#include "http/server.h"

typedef struct setup {
    const options *options;
    socket_address address;
    int inherited_socket; /* from systemd; -1 for none */
    access_rules access;
    tls tls;
    server_config server;
    size_t memory, in_flight;
    gs_simd simd;
} setup;

/* Each problem names the setting at fault. Call setup_free whatever the result. */
bool setup_prepare(setup *s, const options *o, problem *p);
/* Apart from the rest, as a folder that is missing now may be mounted by the next try. */
bool setup_check_folders(const setup *s, problem *p);
void setup_free(setup *s);

/* These may be repeated while the daemon serves. A failure keeps what was there. */
bool setup_read_tokens(setup *s, problem *p);
bool setup_read_certificate(setup *s, problem *p);

#endif
