#include "daemon/options.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/option_table.h"
#include "daemon/secret_file.h"

#define VARIABLE_PREFIX "GRIDSWEEP_"

enum {
    VARIABLE_SIZE = 64
};

typedef struct loader {
    options *options;
    problem *problem;
    bool in_file[MAX_OPTIONS];
    FILE *file;
    size_t line;
} loader;

/* '_' and '-' are the same. */
static const option *option_named(const char *name, size_t length) {
    for (const option *opt = option_table; opt->name; opt++) {
        size_t i = 0;
        while (i < length && opt->name[i] && (name[i] == '_' ? '-' : name[i]) == opt->name[i])
            i++;
        if (i == length && !opt->name[i])
            return opt;
    }
    return NULL;
}

static const option *option_of(const options *o, const void *member) {
    const option *opt = option_table;
    while (opt->offset != (size_t)((const char *)member - (const char *)o))
        opt++;
    return opt;
}

static void name_variable(const option *opt, char name[VARIABLE_SIZE]) {
    snprintf(name, VARIABLE_SIZE, VARIABLE_PREFIX "%s", opt->name);
    for (char *c = name; *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
}

static bool blame(const options *o, const option *opt, option_source source, problem *p) {
    char place[256];
    if (source.kind == SOURCE_FILE)
        snprintf(place, sizeof place, "%.200s, line %zu", o->config, source.line);
    else if (source.kind == SOURCE_ENVIRONMENT)
        name_variable(opt, place);
    else if (source.kind == SOURCE_FLAG)
        snprintf(place, sizeof place, "--%s", opt->name);
    else
        snprintf(place, sizeof place, "the default %s", opt->name);
    problem cause = *p;
    return problem_set(p, cause.code, "%s: %s", place, cause.detail);
}

bool options_blame(const options *o, const void *member, problem *p) {
    const option *opt = option_of(o, member);
    return blame(o, opt, o->sources[opt - option_table], p);
}

/* Sources come strongest first. A value that is overridden is still checked. */
static bool set(loader *l, const option *opt, const char *text, option_source source) {
    options unused = {0};
    option_source *known = &l->options->sources[opt - option_table];
    bool counts = known->kind == SOURCE_NONE || source.kind == SOURCE_FLAG;
    bool valid = option_store(opt, text, counts ? l->options : &unused);
    options_free(&unused);
    if (counts)
        *known = source;
    if (valid)
        return true;
    char range[80] = "";
    if (opt->kind == OPTION_SWITCH)
        snprintf(range, sizeof range, " Say true or false.");
    else if (opt->max > 0)
        snprintf(range, sizeof range,
                 opt->kind == OPTION_BYTES ? " The least is %.9g." : " It goes from %.9g to %.9g.",
                 opt->min, opt->max);
    /* A database's URL, with its password, may have strayed here. */
    problem_set(l->problem, PROBLEM_INVALID_FIELD, "'%s' is not a valid %s. %s%s",
                strpbrk(text, "@=") || opt->credential ? "..." : text, opt->name, opt->help, range);
    return blame(l->options, opt, source, l->problem);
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
                               "'%.*s' is not a flag; --help lists them", (int)strcspn(flag, "=:"),
                               flag);
        if (opt->kind == OPTION_COMMAND) {
            l->options->command = opt->command;
            continue;
        }
        const char *text = *equals                      ? equals + 1
                           : opt->kind == OPTION_SWITCH ? "true"
                           : i + 1 < argc               ? argv[++i]
                                                        : NULL;
        if (!text)
            return problem_set(l->problem, PROBLEM_MISSING_FIELD, "%s needs a value: %s", flag,
                               opt->placeholder);
        if (!set(l, opt, text, (option_source){SOURCE_FLAG, 0}))
            return false;
    }
    return true;
}

static bool read_environment(loader *l) {
    for (const option *opt = option_table; opt->name; opt++) {
        char name[VARIABLE_SIZE];
        name_variable(opt, name);
        const char *text = opt->kind == OPTION_COMMAND ? NULL : getenv(name);
        if (text && !set(l, opt, text, (option_source){SOURCE_ENVIRONMENT, 0}))
            return false;
    }
    return true;
}

static bool is_setting_variable(const char *entry, size_t length) {
    for (const option *opt = option_table; opt->name; opt++) {
        char name[VARIABLE_SIZE];
        name_variable(opt, name);
        if (opt->kind != OPTION_COMMAND && strlen(name) == length &&
            memcmp(name, entry, length) == 0)
            return true;
    }
    return false;
}

/* Kubernetes makes such variables from the name of every service, so none can be an error. */
static bool is_about_a_service(const char *entry, size_t length) {
    return getenv("KUBERNETES_SERVICE_HOST") &&
           (memmem(entry, length, "_PORT", 5) || memmem(entry, length, "_SERVICE_HOST", 13));
}

void options_warn_of_unknown_variables(void) {
    for (char **entry = environ; *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        if (strncmp(*entry, VARIABLE_PREFIX, strlen(VARIABLE_PREFIX)) == 0 &&
            !is_setting_variable(*entry, length) && !is_about_a_service(*entry, length))
            log_warning("%.*s is not a setting, and is ignored; --help lists them", (int)length,
                        *entry);
    }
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
        refuse_line(l, "the line is too long; give so long a value as a flag or a variable", "");
        return NULL;
    }
    size_t indent = strspn(line, " \t");
    return memmove(line, line + indent, strlen(line + indent) + 1);
}

/* inih takes only ';' for the start of a comment that follows a value. */
static size_t length_before_comment(const char *value) {
    size_t length = 0;
    while (value[length] &&
           (value[length] != '#' || (length && !isspace((unsigned char)value[length - 1]))))
        length++;
    while (length && isspace((unsigned char)value[length - 1]))
        length--;
    return length;
}

static bool is_quoted(const char *value, size_t length) {
    return length >= 2 && (*value == '"' || *value == '\'') && value[length - 1] == *value;
}

static bool set_from_line(loader *l, const option *opt, const char *rest) {
    size_t length = length_before_comment(rest);
    if (is_quoted(rest, length))
        return refuse_line(l, "leave out the quotes around the value of ", opt->name);
    /* Maps may have been stored there, and must not seem to vanish. */
    if (rest[length] && access(rest, F_OK) == 0)
        return refuse_line(l,
                           "'#' starts a comment, but a file or folder has that comment in its "
                           "name; rename it, or give it as --",
                           opt->name);
    char value[INI_MAX_LINE];
    snprintf(value, sizeof value, "%.*s", (int)length, rest);
    return set(l, opt, value, (option_source){SOURCE_FILE, l->line});
}

static int read_setting(void *context, const char *section, const char *name, const char *value) {
    (void)section;
    loader *l = context;
    const option *opt = option_named(name, strlen(name));
    if (!opt || !option_is_file_setting(opt))
        return refuse_line(l, "there is no setting named ", name);
    if (l->in_file[opt - option_table])
        return refuse_line(l, "an earlier line already sets ", name);
    l->in_file[opt - option_table] = true;
    return set_from_line(l, opt, value);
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

/* A setting that names a file takes the credential's path; the database takes its content. */
static bool read_credential(loader *l, const option *opt, const char *folder) {
    const option_source source = {SOURCE_SERVICE_MANAGER, 0};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, opt->credential);
    if (l->options->sources[opt - option_table].kind != SOURCE_NONE ||
        (access(path, F_OK) != 0 && errno == ENOENT))
        return true;
    if (opt->offset != offsetof(options, database))
        return set(l, opt, path, source);
    secret_file url;
    if (!secret_file_read(&url, path, l->problem))
        return false;
    url.text[strcspn(url.text, "\r\n")] = '\0';
    return set(l, opt, url.text, source);
}

/* What systemd, or a container image, has set up for the daemon. */
static bool read_service_manager(loader *l) {
    const char *credentials = getenv("CREDENTIALS_DIRECTORY"), *state = getenv("STATE_DIRECTORY");
    for (const option *opt = option_table; credentials && opt->name; opt++)
        if (opt->credential && !read_credential(l, opt, credentials))
            return false;
    options *o = l->options;
    return !state || (o->database && o->command != COMMAND_COPY_TO_DATABASE) ||
           set(l, option_of(o, &o->data_dir), state, (option_source){SOURCE_SERVICE_MANAGER, 0});
}

bool options_load(options *o, int argc, char **argv, problem *p) {
    *o = (options){0};
    *p = (problem){0};
    loader l = {.options = o, .problem = p};
    if (!read_flags(&l, argc, argv))
        return false;
    if (o->command >= COMMAND_HELP)
        return true;
    if (!read_environment(&l) || !read_file(&l) || !read_service_manager(&l))
        return false;
    for (const option *opt = option_table; opt->name; opt++)
        if (opt->kind != OPTION_COMMAND &&
            !set(&l, opt, opt->fallback, (option_source){SOURCE_DEFAULT, 0}))
            return false;
    return true;
}

void options_free(options *o) {
    for (const option *opt = option_table; opt->name; opt++)
        if (opt->kind == OPTION_TEXT)
            free(*(char **)((char *)o + opt->offset));
}
