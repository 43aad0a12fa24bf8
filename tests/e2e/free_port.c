#include "e2e/free_port.h"

#include <arpa/inet.h>
#include <unistd.h>

#include "support/scratch.h"

int listen_on_free_port(int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (struct sockaddr *)&address, length) != 0 || listen(listener, 64) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &length) != 0)
        give_up("there is no free port");
    *port = ntohs(address.sin_port);
    return listener;
}

int free_port(void) {
    int port = 0;
    close(listen_on_free_port(&port));
    return port;
}
