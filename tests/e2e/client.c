#include "e2e/client.h"

#include <arpa/inet.h>
#include <math.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "support/scratch.h"

client client_to(const char *address) {
    client c = {.socket = -1, .head = "", .body = ""};
    snprintf(c.address, sizeof c.address, "%s", address);
    return c;
}

static void disconnect(client *c) {
    if (c->socket >= 0)
        close(c->socket);
    c->socket = -1;
}

void client_close(client *c) {
    disconnect(c);
    buffer_free(&c->received);
    buffer_free(&c->sent);
    cJSON_Delete(c->json);
    c->json = NULL;
    c->consumed = 0;
}

/* Only to loopback, whatever host the address names. */
static bool connect_socket(client *c) {
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    struct sockaddr_in tcp = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    bool is_local = sscanf(c->address, "unix:%107s", local.sun_path) == 1;
    tcp.sin_port = htons((uint16_t)atoi(strrchr(c->address, ':') + 1));
    c->socket = socket(is_local ? AF_UNIX : AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    c->received.length = c->consumed = 0;
    setsockopt(c->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(c->socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 120},
               sizeof(struct timeval));
    return (is_local ? connect(c->socket, (struct sockaddr *)&local, sizeof local)
                     : connect(c->socket, (struct sockaddr *)&tcp, sizeof tcp)) == 0;
}

static bool write_all(client *c, const char *bytes, size_t length, int flags) {
    if (c->socket < 0 && !connect_socket(c))
        return false;
    for (ssize_t count; length; bytes += count, length -= (size_t)count)
        if ((count = send(c->socket, bytes, length, MSG_NOSIGNAL | flags)) < 0)
            return false;
    return true;
}

bool client_write(client *c, const void *bytes, size_t length) {
    return write_all(c, bytes, length, 0);
}

static bool receive_more(client *c) {
    const size_t room = 1 << 18;
    ssize_t count = recv(c->socket, buffer_reserve(&c->received, room), room, 0);
    c->received.length += count > 0 ? (size_t)count : 0;
    return count > 0;
}

/* Receives one whole reply, and returns its size with the head's in `*head_size`; or 0. */
static size_t receive_reply(client *c, bool has_body, size_t *head_size) {
    const char *end;
    while ((end = strstr(buffer_text(&c->received), "\r\n\r\n")) == NULL)
        if (!receive_more(c))
            return 0;
    *head_size = (size_t)(end - c->received.data) + 4;
    c->sent.length = 0;
    buffer_append(&c->sent, c->received.data, *head_size);
    c->head = buffer_text(&c->sent);
    has_body &= atoi(c->head + strlen("HTTP/1.1 ")) != 304;
    size_t size = *head_size + (has_body ? (size_t)atol(client_header(c, "Content-Length")) : 0);
    while (c->received.length < size)
        if (!receive_more(c))
            return 0;
    return size;
}

int client_read(client *c, bool has_body) {
    cJSON_Delete(c->json);
    c->json = NULL;
    if (c->consumed)
        memmove(c->received.data, c->received.data + c->consumed,
                c->received.length -= c->consumed);
    size_t head_size = 0;
    c->consumed = receive_reply(c, has_body, &head_size);
    c->length = c->consumed ? c->consumed - head_size : 0;
    c->status = c->consumed ? atoi(c->head + strlen("HTTP/1.1 ")) : 0;
    c->body = buffer_text(&c->received) + (c->consumed ? head_size : c->received.length);
    if (!c->consumed)
        c->head = "";
    if (!c->consumed || strcasecmp(client_header(c, "Connection"), "close") == 0)
        disconnect(c);
    return c->status;
}

int client_send(client *c, const char *method, const char *target, const char *headers,
                const void *body, size_t length) {
    buffer head = {0};
    buffer_printf(&head, "%s %s HTTP/1.1\r\nHost: localhost\r\n%s", method, target,
                  headers ? headers : "");
    if (body)
        buffer_printf(&head, "Content-Length: %zu\r\n", length);
    buffer_append_text(&head, "\r\n");
    /* A refusal may cut the sending short, and is still there to be read. */
    if (write_all(c, head.data, head.length, length ? MSG_MORE : 0))
        client_write(c, body, length);
    buffer_free(&head);
    return client_read(c, strcmp(method, "HEAD") != 0);
}

int client_call(client *c, const char *method, const char *target, const char *text) {
    return client_send(c, method, target, NULL, text, text ? strlen(text) : 0);
}

int client_get(client *c, const char *target) {
    return client_call(c, "GET", target, NULL);
}

void client_must(client *c, const char *method, const char *target, const char *text) {
    if (client_call(c, method, target, text) / 100 != 2)
        give_up("%s %s gave %d %s", method, target, c->status, c->body);
}

const char *client_header(const client *c, const char *name) {
    size_t length = strlen(name);
    for (const char *line = c->head; (line = strchr(line, '\n')) != NULL; line++)
        if (strncasecmp(line + 1, name, length) == 0 && line[1 + length] == ':')
            return text_of("%.*s", (int)strcspn(line + length + 3, "\r"), line + length + 3);
    return "";
}

const cJSON *client_json(client *c, const char *path) {
    if (!c->json)
        c->json = cJSON_ParseWithLength(c->body, c->length);
    const cJSON *part = c->json;
    while (part && *path) {
        char key[80];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(path, "."), path);
        path += strlen(key) + (path[strlen(key)] == '.');
        part = cJSON_IsArray(part) ? cJSON_GetArrayItem(part, atoi(key))
                                   : cJSON_GetObjectItemCaseSensitive(part, key);
    }
    return part;
}

double client_number(client *c, const char *path) {
    const cJSON *part = client_json(c, path);
    return cJSON_IsNumber(part) ? part->valuedouble : NAN;
}

const char *client_string(client *c, const char *path) {
    const char *text = cJSON_GetStringValue(client_json(c, path));
    return text ? text : "";
}
