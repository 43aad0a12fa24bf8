/* A small blocking HTTP client that keeps its connection, and can also send what no client should.
 */
#ifndef TESTS_CLIENT_H
#define TESTS_CLIENT_H

#include <cjson/cJSON.h>

#include "support/buffer.h"

/* The last reply stays valid until the next request. */
typedef struct client {
    char address[128];
    int socket;
    int status; /* 0 if the connection failed */
    const char *head, *body;
    size_t length;
    buffer received, sent;
    size_t consumed;
    cJSON *json;
} client;

/* Connects on first use, and again after the daemon has closed the connection. */
client client_to(const char *address);
void client_close(client *c);

/* Each returns the status. `headers` are whole lines, each ending in CRLF; it and `body` may be
 * NULL. */
int client_send(client *c, const char *method, const char *target, const char *headers,
                const void *body, size_t length);
int client_call(client *c, const char *method, const char *target, const char *text);
int client_get(client *c, const char *target);
/* As client_call, for set-up: gives up unless the status is 2xx. */
void client_must(client *c, const char *method, const char *target, const char *text);

/* The two halves of a request. */
bool client_write(client *c, const void *bytes, size_t length);
int client_read(client *c, bool has_body);

/* A header's value as text_of gives text; "" if it is absent. */
const char *client_header(const client *c, const char *name);
/* A part of the JSON body, by a path such as "results.0.hit.t"; NULL if there is none. */
const cJSON *client_json(client *c, const char *path);
/* NaN, or "", if that part is missing or of another type. */
double client_number(client *c, const char *path);
const char *client_string(client *c, const char *path);

#endif
