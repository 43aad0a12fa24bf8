/* The daemon's settings. One table (option_table.c) gives the flags, the environment, the config
 * file, the help and the manual page. */
#ifndef DAEMON_OPTIONS_H
#define DAEMON_OPTIONS_H

#include <gridsweep/rays.h>

#include <stdio.h>

#include "support/log.h"

typedef enum command {
    COMMAND_SERVE,
    COMMAND_CHECK_CONFIG,
    COMMAND_HEALTH_CHECK,
    COMMAND_COPY_TO_DATABASE,
    /* These read no settings. */
    COMMAND_HELP,
    COMMAND_VERSION,
    COMMAND_PRINT_CONFIG,
    COMMAND_PRINT_MANUAL
} command;

#define MAX_OPTIONS 40

/* Where a setting's value came from. */
typedef struct option_source {
    enum {
        SOURCE_NONE,
        SOURCE_FLAG,
        SOURCE_ENVIRONMENT,
        SOURCE_FILE,
        SOURCE_SERVICE_MANAGER,
        SOURCE_DEFAULT
    } kind;
    size_t line;
} option_source;

/* Text is owned, and NULL where unset. An amount of 0 is to be sized from the machine. */
typedef struct options {
    command command;
    char *config, *listen, *maps, *data_dir, *database;
    size_t threads, max_memory;
    gs_simd simd;
    char *token_file, *read_token_file, *cors_origin, *tls_cert, *tls_key;
    bool allow_anonymous;
    size_t max_connections, max_in_flight, max_queue, max_work;
    double request_timeout, idle_timeout, stop_delay;
    log_format log_format;
    log_level log_level;
    bool access_log;
    option_source sources[MAX_OPTIONS];
} options;

extern const char *const simd_names[];

/* Takes each setting from a flag, else the environment, else the config file. Call options_free
 * whatever the result. */
bool options_load(options *o, int argc, char **argv, problem *p);
void options_free(options *o);

/* Logs the name of each GRIDSWEEP_ variable that sets nothing, and never its value. */
void options_warn_of_unknown_variables(void);

/* Starts the problem's detail with where `member` of `o` was set. Returns false. */
bool options_blame(const options *o, const void *member, problem *p);

void options_print_help(FILE *to);
/* A config file with every setting explained and commented out. */
void options_print_config(FILE *to);
/* gridsweepd(8), in roff. */
void options_print_manual(FILE *to);

#endif
