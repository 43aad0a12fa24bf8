/* The daemon's settings. One table gives the flags, the environment, the config file and the help.
 */
#ifndef DAEMON_OPTIONS_H
#define DAEMON_OPTIONS_H

#include <gridsweep/rays.h>

#include <stdio.h>

#include "support/problem.h"

typedef enum command {
    COMMAND_SERVE,
    COMMAND_HELP,
    COMMAND_VERSION,
    COMMAND_PRINT_CONFIG
} command;

/* Text is owned, and NULL where unset. */
typedef struct options {
    command command;
    char *config, *listen, *maps, *data_dir;
    size_t threads, max_memory; /* 0 to size them from the machine */
    gs_simd simd;
} options;

extern const char *const simd_names[];

/* Takes each setting from a flag, else the environment, else the config file. Call options_free
 * whatever the result. */
bool options_load(options *o, int argc, char **argv, problem *p);
void options_free(options *o);

void options_print_help(FILE *to);
/* A config file with every setting explained and commented out. */
void options_print_config(FILE *to);

#endif
