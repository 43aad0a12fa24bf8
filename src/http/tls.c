#include "http/tls.h"

#include <gnutls/gnutls.h>
#include <stdlib.h>
#include <string.h>

static void identity_free(tls_identity *identity) {
    if (identity->credentials)
        gnutls_certificate_free_credentials(identity->credentials);
    free(identity->certificate);
    free(identity->key);
    free(identity);
}

static gnutls_datum_t datum_of(char *text) {
    return (gnutls_datum_t){(unsigned char *)text, (unsigned)strlen(text)};
}

/* Returns the library's status. */
static int read_credentials(tls_identity *identity) {
    gnutls_certificate_credentials_t credentials;
    if (!identity->certificate || !identity->key ||
        gnutls_certificate_allocate_credentials(&credentials) < 0)
        return GNUTLS_E_MEMORY_ERROR;
    identity->credentials = credentials;
    gnutls_datum_t certificate = datum_of(identity->certificate), key = datum_of(identity->key);
    return gnutls_certificate_set_x509_key_mem(credentials, &certificate, &key,
                                               GNUTLS_X509_FMT_PEM);
}

bool tls_set(tls *t, const char *certificate, const char *key, problem *p) {
    tls_identity *current = t->identity;
    if (current && strcmp(current->certificate, certificate) == 0 && strcmp(current->key, key) == 0)
        return true;
    tls_identity *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return problem_out_of_memory(p);
    *fresh = (tls_identity){strdup(certificate), strdup(key), NULL, current};
    int status = read_credentials(fresh);
    if (status < 0) {
        identity_free(fresh);
        return problem_set(p, PROBLEM_INVALID_FIELD,
                           "tls-cert and tls-key must be a certificate and its own key, in PEM "
                           "with no passphrase: %s",
                           gnutls_strerror(status));
    }
    t->identity = fresh;
    return true;
}

void tls_present(const tls *t, void *session) {
    const tls_identity *identity = t->identity;
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, identity->credentials);
}

void tls_free(tls *t) {
    for (tls_identity *identity = t->identity, *next; identity; identity = next) {
        next = identity->replaced;
        identity_free(identity);
    }
    t->identity = NULL;
}
