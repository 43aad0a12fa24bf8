#include "cluster/relay.h"

#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "e2e/free_port.h"
#include "support/scratch.h"

_Atomic relay_fault next_fault;
atomic_bool relay_hangs;
const char *_Atomic relay_hangs_at;
static int listener, server_port;

static bool pass_on(int from, int to, bool from_daemon) {
    char bytes[65536];
    ssize_t count = read(from, bytes, sizeof bytes);
    if (count <= 0)
        return false;
    const char *trigger = relay_hangs_at;
    if (trigger && memmem(bytes, (size_t)count, trigger, strlen(trigger))) {
        relay_hangs_at = NULL;
        relay_hangs = true;
    }
    while (relay_hangs)
        poll(NULL, 0, 5);
    relay_fault fault = from_daemon && memmem(bytes, (size_t)count, "COMMIT;", strlen("COMMIT;"))
                            ? atomic_exchange(&next_fault, RELAY_FAITHFUL)
                            : RELAY_FAITHFUL;
    return fault != RELAY_LOSE_COMMIT && send(to, bytes, (size_t)count, MSG_NOSIGNAL) == count &&
           fault != RELAY_LOSE_REPLY;
}

/* Takes one connection, leaves the next to a new thread, and relays until either side ends. */
static void *relay(void *unused) {
    int daemon = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    pthread_t next;
    pthread_create(&next, NULL, relay, unused);
    pthread_detach(next);

    struct sockaddr_in address = {
        AF_INET, htons((uint16_t)server_port), {htonl(INADDR_LOOPBACK)}, {0}};
    int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct pollfd sides[] = {{daemon, POLLIN, 0}, {server, POLLIN, 0}};
    bool open = connect(server, (struct sockaddr *)&address, sizeof address) == 0;
    while (open && poll(sides, 2, -1) > 0)
        open = sides[0].revents ? pass_on(daemon, server, true) : pass_on(server, daemon, false);
    close(daemon);
    close(server);
    return NULL;
}

const char *relay_start(const char *url) {
    int port;
    server_port = atoi(getenv("TEST_POSTGRES_PORT"));
    listener = listen_on_free_port(&port);
    pthread_t first;
    pthread_create(&first, NULL, relay, NULL);
    pthread_detach(first);
    return text_of("%s&port=%d", url, port);
}
