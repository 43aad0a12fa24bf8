#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/health_check.h"
#include "daemon/serve.h"

enum {
    EXIT_USAGE = 2
};

static void prepare_process(void) {
    /* A closed socket or a file size limit is an error to handle, not a reason to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

/* Any user of the machine can read a command line. */
static void hide_argument(int argc, char **argv, const char *secret) {
    for (int i = 1; secret && i < argc; i++) {
        char *found = strstr(argv[i], secret);
        if (found)
            memset(found, 'x', strlen(secret));
    }
}

static int fail(const problem *p, int status) {
    log_error("%s", p->detail);
    return status;
}

static int check_and_serve(const options *o) {
    setup settings;
    problem p;
    int status = EXIT_SUCCESS;
    options_warn_of_unknown_variables();
    if (!setup_prepare(&settings, o, &p))
        status = fail(&p, EXIT_USAGE);
    else if (!setup_check_folders(&settings, &p))
        status = fail(&p, o->command == COMMAND_CHECK_CONFIG ? EXIT_USAGE : EXIT_FAILURE);
    else if (o->command == COMMAND_CHECK_CONFIG)
        puts("The settings are valid.");
    else if (!serve(&settings))
        status = EXIT_FAILURE;
    setup_free(&settings);
    return status;
}

static int copy_to_database(const options *o) {
    if (!o->data_dir || !o->database) {
        log_error("--copy-to-database needs both --data-dir and --database");
        return EXIT_USAGE;
    }
    /* Opening would create a mistyped folder, and copy nothing from it. */
    if (access(o->data_dir, F_OK) != 0) {
        log_error("cannot use %s: %s", o->data_dir, strerror(errno));
        return EXIT_USAGE;
    }
    problem p;
    size_t count = 0;
    storage *from = storage_open_sqlite(o->data_dir, &p);
    storage *to = from ? storage_open_postgres(o->database, &p) : NULL;
    bool copied = to && storage_copy(from, to, &count, &p);
    if (copied)
        printf("Copied %zu map%s.\n", count, count == 1 ? "" : "s");
    else
        log_error("cannot %s: %s",
                  to     ? "copy"
                  : from ? "use the database"
                         : "use the data folder",
                  p.detail);
    if (to)
        to->close(to);
    if (from)
        from->close(from);
    return copied ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const options *o) {
    problem p;
    switch (o->command) {
    case COMMAND_SERVE:
    case COMMAND_CHECK_CONFIG:
        return check_and_serve(o);
    case COMMAND_HEALTH_CHECK:
        return health_check(o, &p) ? EXIT_SUCCESS : fail(&p, EXIT_FAILURE);
    case COMMAND_COPY_TO_DATABASE:
        return copy_to_database(o);
    case COMMAND_HELP:
        options_print_help(stdout);
        break;
    case COMMAND_VERSION:
        printf("gridsweepd %s\n", gs_version());
        break;
    case COMMAND_PRINT_CONFIG:
        options_print_config(stdout);
        break;
    case COMMAND_PRINT_MANUAL:
        options_print_manual(stdout);
        break;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    prepare_process();
    options o;
    problem p;
    bool loaded = options_load(&o, argc, argv, &p);
    hide_argument(argc, argv, o.database);
    log_configure(o.log_format, o.log_level);
    int status = loaded ? run(&o) : fail(&p, EXIT_USAGE);
    options_free(&o);
    return status;
}
