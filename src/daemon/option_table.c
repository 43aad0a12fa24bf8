#include "daemon/option_table.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/limits.h"

const char *const simd_names[] = {[GS_SIMD_AUTO] = "auto",
                                  [GS_SIMD_SCALAR] = "scalar",
                                  [GS_SIMD_AVX2] = "avx2",
                                  [GS_SIMD_AVX512] = "avx512",
                                  NULL};

#define AT(member) offsetof(options, member)

const option option_table[] = {
    {"config", OPTION_TEXT, AT(config), "FILE", "", .help = "Read settings from this file."},
    {"listen", OPTION_TEXT, AT(listen), "ADDRESS", "127.0.0.1:8080",
     .help = "Serve on HOST:PORT or unix:PATH."},
    {"threads", OPTION_COUNT, AT(threads), "N", "auto",
     "Threads that serve connections; auto is one a core.", .min = 1, .max = 1024},
    {"maps", OPTION_TEXT, AT(maps), "DIR", "",
     .help = "Load each file in this folder under its base name."},
    {"data-dir", OPTION_TEXT, AT(data_dir), "DIR", "",
     .help = "Store maps and edits here; without it nothing is stored."},
    {"database", OPTION_TEXT, AT(database), "URL", "",
     "Store maps and edits in this PostgreSQL database, which daemons may share.",
     .credential = "gridsweep.database"},
    {"max-memory", OPTION_BYTES, AT(max_memory), "SIZE", "auto",
     "Memory for maps and requests, as in 512M or 4G; auto is 3/4 of the cgroup's or machine's.",
     .min = MIB, .max = (double)(SIZE_MAX / 4)},
    {"simd", OPTION_CHOICE, AT(simd), "PATH", "auto",
     "The processor path for batches of rays: auto, avx512, avx2 or scalar.",
     .choices = simd_names},

    {"token-file", OPTION_TEXT, AT(token_file), "FILE", "",
     "Require a bearer token; the one in this file may read and write.",
     .credential = "gridsweep.token"},
    {"read-token-file", OPTION_TEXT, AT(read_token_file), "FILE", "",
     "Require a bearer token; the one in this file may only read.",
     .credential = "gridsweep.read-token"},
    {"allow-anonymous", OPTION_SWITCH, AT(allow_anonymous), NULL, "false",
     .help = "With no token, listen beyond loopback all the same, and answer to any host name."},
    {"cors-origin", OPTION_TEXT, AT(cors_origin), "LIST", "",
     .help =
         "Let web pages from these origins call the daemon; separate them by commas, or say *."},
    {"tls-cert", OPTION_TEXT, AT(tls_cert), "FILE", "",
     "Serve HTTPS with this PEM certificate, followed by any chain.",
     .credential = "gridsweep.tls-cert"},
    {"tls-key", OPTION_TEXT, AT(tls_key), "FILE", "", "The certificate's PEM key.",
     .credential = "gridsweep.tls-key"},

    {"max-connections", OPTION_COUNT, AT(max_connections), "N", "auto",
     "Open connections; auto is 10000, or fewer if descriptors or memory are short.", .min = 1,
     .max = 1000000},
    {"max-in-flight", OPTION_BYTES, AT(max_in_flight), "SIZE", "auto",
     "Bytes of large bodies and replies in transit; auto is a quarter of max-memory.",
     .min = 64 * KIB, .max = (double)(SIZE_MAX / 4)},
    {"max-queue", OPTION_COUNT, AT(max_queue), "N", "1024",
     "Requests that may wait for a worker; a quarter as many for searches.", .min = 1,
     .max = 1000000},
    {"max-work", OPTION_COUNT, AT(max_work), "N", "10000",
     "Work that one request may do, in units of about a millisecond.", .min = 1, .max = 1000000000},
    {"request-timeout", OPTION_SECONDS, AT(request_timeout), "SECONDS", "60",
     "Seconds for a whole request: to arrive, to wait for a worker and to be read.", .min = 0.1,
     .max = 86400},
    {"idle-timeout", OPTION_SECONDS, AT(idle_timeout), "SECONDS", "120",
     "Seconds that a connection stays open between requests.", .min = 0.1, .max = 86400},
    {"stop-delay", OPTION_SECONDS, AT(stop_delay), "SECONDS", "0",
     "Seconds to go on serving after SIGTERM, while /readyz fails.", .max = 600},

    {"log-format", OPTION_CHOICE, AT(log_format), "FORMAT", "text",
     "How log lines are written: text or json.", .choices = log_format_names},
    {"log-level", OPTION_CHOICE, AT(log_level), "LEVEL", "info",
     "The least that is logged: info, warning or error.", .choices = log_level_names},
    {"access-log", OPTION_SWITCH, AT(access_log), NULL, "false", .help = "Log every request."},

    {"check-config", OPTION_COMMAND, .help = "Check the settings and the files that they name.",
     .command = COMMAND_CHECK_CONFIG},
    {"health-check", OPTION_COMMAND,
     .help = "Exit with 0 if the daemon that has these settings is ready.",
     .command = COMMAND_HEALTH_CHECK},
    {"copy-to-database", OPTION_COMMAND, .help = "Copy the maps in --data-dir to --database.",
     .command = COMMAND_COPY_TO_DATABASE},
    {"print-config", OPTION_COMMAND, .help = "Print a commented config file.",
     .command = COMMAND_PRINT_CONFIG},
    {"print-manual", OPTION_COMMAND, .help = "Print the manual page, in roff.",
     .command = COMMAND_PRINT_MANUAL},
    {"version", OPTION_COMMAND, .help = "Print the version.", .command = COMMAND_VERSION},
    {"help", OPTION_COMMAND, .help = "Print this help.", .command = COMMAND_HELP},
    {0},
};

_Static_assert(COUNT_OF(option_table) <= MAX_OPTIONS, "each option needs a source");

static bool read_amount(const option *opt, const char *text, double *amount) {
    *amount = 0;
    if (strcmp(text, "auto") == 0)
        return strcmp(opt->fallback, "auto") == 0;
    char *unit;
    double value = strtod(text, &unit);
    if (unit == text || strspn(text, "0123456789.") != (size_t)(unit - text))
        return false;
    if (opt->kind == OPTION_BYTES) {
        static const char prefixes[] = "KMGT";
        unit += strspn(unit, " ");
        const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
        if (prefix) {
            value *= (double)(KIB << 10 * (prefix - prefixes));
            unit += 1 + (unit[1] == 'i');
        }
        unit += toupper((unsigned char)*unit) == 'B';
    }
    *amount = value;
    return !*unit && value >= opt->min && value <= opt->max &&
           (opt->kind != OPTION_COUNT || value == floor(value));
}

static int index_of(const char *const *words, const char *text) {
    for (int i = 0; words[i]; i++)
        if (strcasecmp(text, words[i]) == 0)
            return i;
    return -1;
}

bool option_store(const option *opt, const char *text, options *o) {
    static const char *const no_then_yes[] = {"false", "true", "0",  "1", "no",
                                              "yes",   "off",  "on", NULL};
    void *target = (char *)o + opt->offset;
    if (opt->kind == OPTION_TEXT) {
        free(*(char **)target);
        *(char **)target = *text ? strdup(text) : NULL;
        return *text ? *(char **)target != NULL : !*opt->fallback;
    }
    if (opt->kind == OPTION_SWITCH) {
        int index = *text ? index_of(no_then_yes, text) : 0;
        *(bool *)target = index % 2 == 1;
        return index >= 0;
    }
    if (opt->kind == OPTION_CHOICE) {
        int index = index_of(opt->choices, text);
        if (index >= 0)
            memcpy(target, &index, sizeof index);
        return index >= 0;
    }
    double amount;
    if (!read_amount(opt, text, &amount))
        return false;
    if (opt->kind == OPTION_SECONDS)
        *(double *)target = amount;
    else
        *(size_t *)target = (size_t)amount;
    return true;
}
