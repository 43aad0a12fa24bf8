#ifndef DAEMON_OPTION_TABLE_H
#define DAEMON_OPTION_TABLE_H

#include "daemon/options.h"

typedef enum option_kind {
    OPTION_TEXT,    /* char *; empty unsets it */
    OPTION_COUNT,   /* size_t from `min` to `max`; "auto", if that is the default, for 0 */
    OPTION_BYTES,   /* the same, with K, M, G or T for powers of 1024 */
    OPTION_SECONDS, /* double from `min` to `max` */
    OPTION_SWITCH,  /* bool; its flag needs no value */
    OPTION_CHOICE,  /* int or an enum */
    OPTION_COMMAND  /* only a flag, with no value */
} option_kind;

/* The table ends with an option that has no name. */
typedef struct option {
    const char *name;
    option_kind kind;
    size_t offset;
    const char *placeholder, *fallback, *help;
    double min, max;
    const char *const *choices;
    command command;
    const char *credential; /* the file in $CREDENTIALS_DIRECTORY that gives its default */
} option;

extern const option option_table[];

static inline bool option_is_file_setting(const option *opt) {
    return opt->kind != OPTION_COMMAND && opt->offset != offsetof(options, config);
}

/* False if `text` is no value of this option. */
bool option_store(const option *opt, const char *text, options *o);

#endif
