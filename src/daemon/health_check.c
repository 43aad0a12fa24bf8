#include "daemon/health_check.h"

#include <errno.h>
#include <gnutls/gnutls.h>
#include <string.h>
#include <unistd.h>

#include "http/address.h"

#define PATIENCE_SECONDS 3

static const char question[] =
    "GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
static const char wanted[] = "HTTP/1.1 200";

static bool ask_plainly(int socket, char *answer, size_t length) {
    return send(socket, question, strlen(question), MSG_NOSIGNAL) > 0 &&
           recv(socket, answer, length, MSG_WAITALL) > 0;
}

/* The certificate is not verified: it names the service, not loopback, and nothing secret is sent.
 */
static bool ask_by_tls(int socket, char *answer, size_t length) {
    gnutls_certificate_credentials_t credentials;
    gnutls_session_t session;
    if (gnutls_certificate_allocate_credentials(&credentials) < 0)
        return false;
    ssize_t result = gnutls_init(&session, GNUTLS_CLIENT | GNUTLS_NO_SIGNAL);
    if (result >= 0) {
        gnutls_set_default_priority(session);
        gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials);
        gnutls_transport_set_int(session, socket);
        gnutls_record_set_timeout(session, PATIENCE_SECONDS * 1000);
        if ((result = gnutls_handshake(session)) >= 0 &&
            (result = gnutls_record_send(session, question, strlen(question))) >= 0)
            do /* A session ticket comes first. */
                result = gnutls_record_recv(session, answer, length);
            while (result == GNUTLS_E_AGAIN);
        gnutls_deinit(session);
    }
    gnutls_certificate_free_credentials(credentials);
    return result > 0;
}

static bool ask(int socket, const socket_address *address, const options *o, problem *p) {
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (connect(socket, &address->any, address->length) != 0)
        return problem_set(p, PROBLEM_NOT_READY, "cannot reach %s: %s", o->listen, strerror(errno));
    char answer[sizeof wanted] = "";
    if (!(o->tls_cert ? ask_by_tls : ask_plainly)(socket, answer, strlen(wanted)))
        return problem_set(p, PROBLEM_NOT_READY, "%s does not answer", o->listen);
    return strcmp(answer, wanted) == 0 ||
           problem_set(p, PROBLEM_NOT_READY, "%s is not ready: %s", o->listen, answer);
}

bool health_check(const options *o, problem *p) {
    socket_address address;
    if (!address_resolve(&address, o->listen, p))
        return options_blame(o, &o->listen, p);
    address_narrow(&address);
    int probe = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return problem_set(p, PROBLEM_NOT_READY, "cannot open a socket: %s", strerror(errno));
    bool ready = ask(probe, &address, o, p);
    close(probe);
    return ready;
}
