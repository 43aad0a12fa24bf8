/* The server's certificate, which can be replaced while it serves. */
#ifndef HTTP_TLS_H
#define HTTP_TLS_H

#include <stdatomic.h>

#include "support/problem.h"

#define TLS_PRIORITIES "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"

typedef struct tls_identity {
    char *certificate, *key; /* PEM */
    void *credentials;
    struct tls_identity *replaced; /* kept until the end, as open connections may use it */
} tls_identity;

typedef struct tls {
    _Atomic(tls_identity *) identity; /* NULL for plain HTTP */
} tls;

/* From one thread at a time. Checks that the two belong together; a failure changes nothing. */
bool tls_set(tls *t, const char *certificate, const char *key, problem *p);
/* Gives a session that has not yet shaken hands the newest certificate. */
void tls_present(const tls *t, void *session);
void tls_free(tls *t);

#endif
