#include "daemon/options.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/limits.h"

typedef enum option_kind {
    OPTION_TEXT,   /* char *; empty unsets it */
    OPTION_COUNT,  /* size_t from `min` to `max`, or "auto" for 0 */
    OPTION_BYTES,  /* the same, with K, M, G or T for powers of 1024 */
    OPTION_CHOICE, /* int or an enum */
    OPTION_COMMAND /* only a flag, with no value; `min` is its command */
} option_kind;

typedef struct option {
    const char *name;
    option_kind kind;
    size_t offset;
    const char *placeholder, *fallback, *help;
    size_t min, max;
    const char *const *choices;
} option;

const char *const simd_names[] = {[GS_SIMD_AUTO] = "auto",
                                  [GS_SIMD_SCALAR] = "scalar",
                                  [GS_SIMD_AVX2] = "avx2",
                                  [GS_SIMD_AVX512] = "avx512",
                                  NULL};

#define AT(member) offsetof(options, member)

static const option table[] = {
    {"config", OPTION_TEXT, AT(config), "FILE", "", .help = "Read settings from this file."},
    {"listen", OPTION_TEXT, AT(listen), "ADDRESS", "127.0.0.1:8080",
     .help = "Serve on HOST:PORT or unix:PATH."},
    {"threads", OPTION_COUNT, AT(threads), "N", "auto",
     "Threads that serve connections; auto is one a core.", .min = 1, .max = 1024},
    {"maps", OPTION_TEXT, AT(maps), "DIR", "",
     .help = "Load each file in this folder under its base name."},
    {"data-dir", OPTION_TEXT, AT(data_dir), "DIR", "",
     .help = "Store maps and edits here; without it nothing is stored."},
    {"max-memory", OPTION_BYTES, AT(max_memory), "SIZE", "auto",
     "Memory for maps and requests, as in 512M or 4G; auto is 3/4 of the cgroup's or machine's.",
     .min = MIB, .max = SIZE_MAX / 4},
    {"simd", OPTION_CHOICE, AT(simd), "PATH", "auto",
     "The processor path for batches of rays: auto, avx512, avx2 or scalar.",
     .choices = simd_names},
    {"print-config", OPTION_COMMAND, .help = "Print a commented config file.",
     .min = COMMAND_PRINT_CONFIG},
    {"version", OPTION_COMMAND, .help = "Print the version.", .min = COMMAND_VERSION},
    {"help", OPTION_COMMAND, .help = "Print this help.", .min = COMMAND_HELP},
};

#define TABLE_END (table + COUNT_OF(table))

typedef struct loader {
    options *options;
    problem *problem;
    bool settled[COUNT_OF(table)]; /* by a stronger source */
    bool in_file[COUNT_OF(table)];
    FILE *file;
    size_t line;
} loader;

static bool is_file_setting(const option *opt) {
    return opt->kind != OPTION_COMMAND && opt->offset != AT(config);
}

/* '_' and '-' are the same. */
static const option *option_named(const char *name, size_t length) {
    for (const option *opt = table; opt < TABLE_END; opt++) {
        size_t i = 0;
        while (i < length && opt->name[i] && (name[i] == '_' ? '-' : name[i]) == opt->name[i])
            i++;
        if (i == length && !opt->name[i])
            return opt;
    }
    return NULL;
}

static bool read_amount(const option *opt, const char *text, size_t *amount) {
    *amount = 0;
    if (strcmp(text, "auto") == 0)
        return true;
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
    if (*unit || value < (double)opt->min || value > (double)opt->max)
        return false;
    *amount = (size_t)value;
    return opt->kind == OPTION_BYTES || (double)*amount == value;
}

static bool store_value(const option *opt, const char *text, options *o) {
    void *target = (char *)o + opt->offset;
    if (opt->kind == OPTION_TEXT) {
        free(*(char **)target);
        *(char **)target = *text ? strdup(text) : NULL;
        return *text ? *(char **)target != NULL : !*opt->fallback;
    }
    if (opt->kind != OPTION_CHOICE)
        return read_amount(opt, text, target);
    for (int i = 0; opt->choices[i]; i++) {
        if (strcmp(text, opt->choices[i]) == 0) {
            memcpy(target, &i, sizeof i);
            return true;
        }
    }
    return false;
}

/* `source` names where the value is from. One that a stronger source overrides is still checked. */
static bool set(loader *l, const option *opt, const char *text, const char *source,
                bool overrides) {
    options unused = {0};
    bool *settled = &l->settled[opt - table];
    bool valid = store_value(opt, text, *settled && !overrides ? &unused : l->options);
    options_free(&unused);
    *settled = true;
    if (valid)
        return true;
    char range[80] = "";
    if (opt->max)
        snprintf(range, sizeof range,
                 opt->kind == OPTION_COUNT ? " It goes from %zu to %zu." : " The least is %zu.",
                 opt->min, opt->max);
    return problem_set(l->problem, PROBLEM_INVALID_FIELD, "%s: '%s' is not a valid %s. %s%s",
                       source, text, opt->name, opt->help, range);
}

static bool read_flags(loader *l, int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        const char *flag = strcmp(argv[i], "-h") == 0 ? "--help" : argv[i];
        const char *equals = strchrnul(flag, '=');
        const option *opt = strncmp(flag, "--", 2) == 0
                                ? option_named(flag + 2, (size_t)(equals - flag) - 2)
                                : NULL;
        if (!opt)
            return problem_set(l->problem, PROBLEM_UNKNOWN_FIELD,
                               "'%.*s' is not a flag; --help lists them", (int)(equals - flag),
                               flag);
        if (opt->kind == OPTION_COMMAND) {
            l->options->command = (command)opt->min;
            continue;
        }
        if (!*equals && i + 1 == argc)
            return problem_set(l->problem, PROBLEM_MISSING_FIELD, "%s needs a value: %s", flag,
                               opt->placeholder);
        if (!set(l, opt, *equals ? equals + 1 : argv[++i], "the command line", true))
            return false;
    }
    return true;
}

static bool read_environment(loader *l) {
    for (const option *opt = table; opt < TABLE_END; opt++) {
        char name[64];
        snprintf(name, sizeof name, "GRIDSWEEP_%s", opt->name);
        for (char *c = name; *c; c++)
            *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
        const char *text = opt->kind == OPTION_COMMAND ? NULL : getenv(name);
        if (text && !set(l, opt, text, name, false))
            return false;
    }
    return true;
}

static bool refuse_line(loader *l, const char *reason, const char *name) {
    return problem_set(l->problem, PROBLEM_INVALID_FIELD, "%s, line %zu: %s%s", l->options->config,
                       l->line, reason, name);
}

/* Counts lines, which inih does not tell its handler. It would also cut a long line short, and
 * take an indented one as more of the value before. */
static char *read_line(char *line, int size, void *context) {
    loader *l = context;
    if (l->problem->code || !fgets(line, size, l->file))
        return NULL;
    l->line++;
    if (!strchr(line, '\n') && !feof(l->file)) {
        refuse_line(l, "the line is too long", "");
        return NULL;
    }
    size_t indent = strspn(line, " \t");
    return memmove(line, line + indent, strlen(line + indent) + 1);
}

static int read_setting(void *context, const char *section, const char *name, const char *value) {
    (void)section;
    loader *l = context;
    const option *opt = option_named(name, strlen(name));
    if (!opt || !is_file_setting(opt))
        return refuse_line(l, "there is no setting named ", name);
    if (l->in_file[opt - table])
        return refuse_line(l, "an earlier line already sets ", name);
    l->in_file[opt - table] = true;
    char source[256];
    snprintf(source, sizeof source, "%.200s, line %zu", l->options->config, l->line);
    return set(l, opt, value, source, false);
}

static bool read_file(loader *l) {
    const char *path = l->options->config;
    if (!path)
        return true;
    l->file = fopen(path, "re");
    int bad_line = l->file ? ini_parse_stream(read_line, l, read_setting, l) : 0;
    if (!l->file || ferror(l->file))
        problem_set(l->problem, PROBLEM_INVALID_FIELD, "cannot read %s: %s", path, strerror(errno));
    if (l->file)
        fclose(l->file);
    if (bad_line && (!l->problem->code || (size_t)bad_line < l->line)) {
        l->line = (size_t)bad_line;
        refuse_line(l, "expected name = value", "");
    }
    return l->problem->code == PROBLEM_NONE;
}

bool options_load(options *o, int argc, char **argv, problem *p) {
    *o = (options){0};
    *p = (problem){0};
    loader l = {.options = o, .problem = p};
    if (!read_flags(&l, argc, argv))
        return false;
    if (o->command != COMMAND_SERVE)
        return true;
    if (!read_environment(&l) || !read_file(&l))
        return false;
    for (const option *opt = table; opt < TABLE_END; opt++) {
        if (opt->kind != OPTION_COMMAND && !set(&l, opt, opt->fallback, "the default", false))
            return false;
    }
    return true;
}

void options_free(options *o) {
    for (const option *opt = table; opt < TABLE_END; opt++) {
        if (opt->kind == OPTION_TEXT)
            free(*(char **)((char *)o + opt->offset));
    }
}

void options_print_help(FILE *to) {
    fputs("Usage: gridsweepd [FLAG]...\n"
          "Holds tile maps and answers line-of-sight, collision and path queries over HTTP.\n\n",
          to);
    for (const option *opt = table; opt < TABLE_END; opt++) {
        fprintf(to, "  --%s %s\n        %s", opt->name, opt->placeholder ? opt->placeholder : "",
                opt->help);
        if (opt->fallback && *opt->fallback)
            fprintf(to, " Default: %s.", opt->fallback);
        fputc('\n', to);
    }
    fputs("\nEach setting comes from its flag, else from the environment (GRIDSWEEP_DATA_DIR for\n"
          "--data-dir), else from the config file.\n",
          to);
}

void options_print_config(FILE *to) {
    fputs("# Settings of gridsweepd, shown with their defaults. Flags and GRIDSWEEP_* environment\n"
          "# variables override them. gridsweepd --print-config writes this file.\n",
          to);
    for (const option *opt = table; opt < TABLE_END; opt++) {
        if (is_file_setting(opt))
            fprintf(to, "\n# %s\n#%s =%s%s\n", opt->help, opt->name, *opt->fallback ? " " : "",
                    opt->fallback);
    }
}
