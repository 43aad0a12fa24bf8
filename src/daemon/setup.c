#include "daemon/setup.h"

#include <dirent.h>
#include <errno.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>

#include "daemon/machine.h"
#include "daemon/secret_file.h"
#include "support/limits.h"

#define USUAL_CONNECTIONS 10000
#define BYTES_A_CONNECTION (CONNECTION_BUFFER_BYTES + 8 * KIB)
#define DESCRIPTORS_A_THREAD 6
#define OTHER_DESCRIPTORS 48 /* for storage, logs and files */

#define REFUSE(s, member, p, ...)                                                                  \
    (problem_set(p, PROBLEM_INVALID_FIELD, __VA_ARGS__),                                           \
     options_blame((s)->options, &(s)->options->member, p))

static bool read_token(const options *o, char *const *path, token *t, problem *p) {
    secret_file file;
    return !*path ||
           (secret_file_read(&file, *path, p) && token_read(t, file.text, file.length, p)) ||
           options_blame(o, path, p);
}

bool setup_read_tokens(setup *s, problem *p) {
    const options *o = s->options;
    token_pair tokens = {0};
    if (!o->token_file && !o->read_token_file)
        return true;
    return read_token(o, &o->token_file, &tokens.write, p) &&
           read_token(o, &o->read_token_file, &tokens.read, p) &&
           (access_set_tokens(&s->access, &tokens, p) || options_blame(o, &o->read_token_file, p));
}

bool setup_read_certificate(setup *s, problem *p) {
    const options *o = s->options;
    if (!o->tls_cert && !o->tls_key)
        return true;
    if (!o->tls_key)
        return REFUSE(s, tls_cert, p, "a certificate needs its key; set tls-key too");
    if (!o->tls_cert)
        return REFUSE(s, tls_key, p, "a key needs its certificate; set tls-cert too");
    secret_file certificate, key;
    if (!secret_file_read(&key, o->tls_key, p))
        return options_blame(o, &o->tls_key, p);
    return (secret_file_read(&certificate, o->tls_cert, p) &&
            tls_set(&s->tls, certificate.text, key.text, p)) ||
           options_blame(o, &o->tls_cert, p);
}

static bool find_address(setup *s, problem *p) {
    const options *o = s->options;
    int inherited = sd_listen_fds(true);
    if (inherited <= 0) {
        const char *colon = strrchr(o->listen, ':');
        snprintf(s->access.own_host, sizeof s->access.own_host, "%.*s",
                 colon ? (int)(colon - o->listen) : 0, o->listen);
        problem cause;
        return address_resolve(&s->address, o->listen, &cause) ||
               REFUSE(s, listen, p, "cannot listen on %s: %s", o->listen, cause.detail);
    }
    s->inherited_socket = SD_LISTEN_FDS_START;
    return (inherited == 1 && sd_is_socket(s->inherited_socket, AF_UNSPEC, SOCK_STREAM, 1) > 0 &&
            address_of_socket(&s->address, s->inherited_socket)) ||
           problem_set(p, PROBLEM_INVALID_FIELD,
                       "the socket unit must have exactly one ListenStream, and Accept=no");
}

static bool prepare_access(setup *s, problem *p) {
    const options *o = s->options;
    if (!setup_read_tokens(s, p) || !setup_read_certificate(s, p))
        return false;
    if (o->cors_origin && !access_allow_origins(&s->access, o->cors_origin, p))
        return options_blame(o, &o->cors_origin, p);
    /* No browser reaches a unix socket, and its clients make their Host up. */
    s->access.any_host = o->allow_anonymous || s->address.any.sa_family == AF_UNIX;
    if (s->access.tokens || o->allow_anonymous || address_is_local(&s->address))
        return true;
    char address[ADDRESS_TEXT_SIZE];
    address_write(&s->address, address);
    problem_set(p, PROBLEM_INVALID_FIELD,
                "anyone who reaches %s could change maps; set --token-file "
                "(GRIDSWEEP_TOKEN_FILE), or --allow-anonymous (GRIDSWEEP_ALLOW_ANONYMOUS=1)",
                address);
    return s->inherited_socket < 0 && options_blame(o, &o->listen, p);
}

static bool check_storage(setup *s, problem *p) {
    const options *o = s->options;
    return !o->data_dir || !o->database ||
           REFUSE(s, database, p,
                  "set either --database or --data-dir; --copy-to-database moves maps over");
}

bool setup_check_folders(const setup *s, problem *p) {
    const options *o = s->options;
    struct stat file;
    if (o->data_dir && stat(o->data_dir, &file) == 0 && !S_ISDIR(file.st_mode))
        return REFUSE(s, data_dir, p, "cannot use %s: it is not a folder", o->data_dir);
    DIR *maps = o->maps ? opendir(o->maps) : NULL;
    if (o->maps && !maps)
        return REFUSE(s, maps, p, "cannot list %s: %s", o->maps, strerror(errno));
    if (maps)
        closedir(maps);
    return true;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Connections never take the descriptors that storage needs. */
static size_t size_connections(const options *o, size_t threads) {
    struct rlimit files = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &files);
    size_t kept = OTHER_DESCRIPTORS + SURPLUS_CONNECTIONS + DESCRIPTORS_A_THREAD * threads;
    size_t possible = files.rlim_cur > kept + 8 ? files.rlim_cur - kept : 8;
    if (o->max_connections > possible)
        log_warning("the limit on open files allows only %zu connections", possible);
    size_t affordable = machine_memory("") / 8 / BYTES_A_CONNECTION;
    return least(possible,
                 o->max_connections ? o->max_connections : least(USUAL_CONNECTIONS, affordable));
}

static bool fit_machine(setup *s, problem *p) {
    const options *o = s->options;
    size_t threads = o->threads ? o->threads : machine_cores("");
    s->server = (server_config){.threads = threads,
                                .most_connections = size_connections(o, threads),
                                .most_queued = o->max_queue,
                                .request_seconds = o->request_timeout,
                                .idle_seconds = o->idle_timeout,
                                .access_log = o->access_log,
                                .tls = o->tls_cert ? &s->tls : NULL};
    s->memory = o->max_memory ? o->max_memory : machine_memory("") / 4 * 3;
    s->in_flight = o->max_in_flight ? o->max_in_flight : s->memory / 4;
    s->simd = o->simd == GS_SIMD_AUTO ? gs_simd_best() : o->simd;
    return gs_simd_is_supported(s->simd) ||
           REFUSE(s, simd, p, "this processor has no %s; use --simd auto", simd_names[s->simd]);
}

bool setup_prepare(setup *s, const options *o, problem *p) {
    *s = (setup){.options = o, .inherited_socket = -1};
    return find_address(s, p) && prepare_access(s, p) && check_storage(s, p) && fit_machine(s, p);
}

void setup_free(setup *s) {
    access_free(&s->access);
    tls_free(&s->tls);
}
