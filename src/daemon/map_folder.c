#include "daemon/map_folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "daemon/options_file.h"
#include "support/limits.h"
#include "support/log.h"
#include "support/whole_file.h"

#define OPTIONS_PATH_SIZE (PATH_MAX + sizeof OPTIONS_ENDING)

/* Of one file. --max-work is for clients, and may be too low for an operator's own maps. */
#define MOST_WORK ((uint64_t)60000 * WORK_OF_A_MILLISECOND)

/* What editors and people leave beside maps. */
static const char *const IGNORED_ENDINGS[] = {"~",     ".bak",           ".orig",         ".md",
                                              ".yaml", ".tiled-project", ".tiled-session"};

static bool ends_with(const char *name, const char *ending) {
    size_t length = strlen(name), tail = strlen(ending);
    return length >= tail && strcasecmp(name + length - tail, ending) == 0;
}

static int may_be_map(const struct dirent *entry) {
    for (size_t i = 0; i < COUNT_OF(IGNORED_ENDINGS); i++)
        if (ends_with(entry->d_name, IGNORED_ENDINGS[i]))
            return false;
    return entry->d_name[0] != '.';
}

/* "level.tmx" and "level.tmx.gz" both give "level". */
static void base_name(const char *entry, char name[NAME_MAX + 1]) {
    snprintf(name, NAME_MAX + 1, "%s", entry);
    for (int endings = ends_with(entry, ".gz") ? 2 : 1; endings > 0; endings--) {
        char *dot = strrchr(name, '.');
        if (dot)
            *dot = '\0';
    }
}

/* By base name, and then pictures last: beside a map or tileset of its name, a picture is art. */
static int compare_entries(const struct dirent **a, const struct dirent **b) {
    char first[NAME_MAX + 1], second[NAME_MAX + 1];
    base_name((*a)->d_name, first);
    base_name((*b)->d_name, second);
    int order = strcmp(first, second);
    order = order ? order : ends_with((*a)->d_name, ".png") - ends_with((*b)->d_name, ".png");
    return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static bool offer(service *s, const char *name, const char *path, const gs_map *map,
                  const import_report *report, problem *p) {
    map_write write = {.kind = WRITE_OFFER, .map = map, .durable = store_is_durable(s->store)};
    bool offered = store_write(s->store, name, &write, p);
    map_version_release(&write.result);
    if (offered && write.outcome == WRITE_DECLINED)
        log_warning("%s differs, but map '%s' has changes of its own and is kept; delete the map "
                    "and restart, or PUT the file, to replace it",
                    path, name);
    else if (offered && write.outcome != WRITE_NEEDLESS)
        log_info("loaded map '%s' from %s (%s: %s)", name, path, report->format, report->rule);
    return offered;
}

/* One file on its way to becoming a map, or several. */
typedef struct loading {
    service *service;
    const char *folder, *name, *path;
    bool has_loaded;
} loading;

/* Logs a failure, unless the file only goes with a map, as a tileset does. */
static void receive(void *context, const char *level, const gs_map *map,
                    const import_report *report, const problem *refusal) {
    loading *l = context;
    if (report->is_companion)
        return;
    char name[2 * NAME_MAX + 16], source[PATH_MAX + NAME_MAX + 16];
    snprintf(name, sizeof name, "%s%s%s", l->name, level ? "." : "", level ? level : "");
    snprintf(source, sizeof source, "%s%s%s", l->path, level ? ", level " : "", level ? level : "");
    for (size_t i = 0; map && i < report->warning_count; i++)
        log_warning("%s: %s", source, report->warnings[i]);
    problem p = *refusal;
    if (p.code == PROBLEM_TOO_MUCH_WORK)
        problem_set(&p, p.code, "it would take more than a minute to read");
    bool is_named = gs_name_is_valid(name);
    if (map && !is_named)
        problem_set(&p, PROBLEM_INVALID_NAME, "%s", gs_status_text(GS_ERROR_NAME));
    if (map && is_named && offer(l->service, name, source, map, report, &p))
        l->has_loaded = true;
    else if (p.choices)
        log_error("%s is not loaded: %s. Options go in %s" OPTIONS_ENDING, source, p.detail,
                  l->name);
    else
        log_error("%s is not loaded: %s", source, p.detail);
}

static void import_file(loading *l, import_options options) {
    budget *memory = l->service->memory;
    buffer bytes = {.allocator = &memory->requests, .limit = LIMIT_MAP_BYTES};
    gs_meter meter = {.ask_at = MOST_WORK};
    arena choices = {.allocator = &memory->requests};
    options.directory = l->folder;
    options.newlines_intact = true;
    options.map_allocator = &memory->maps;
    options.scratch_allocator = &memory->requests;
    options.choices_memory = &choices;
    options.meter = &meter;
    problem p;
    int error = whole_file_read(l->path, &bytes);
    if (error == ENOMEM)
        problem_out_of_memory(&p);
    else if (error)
        problem_set(&p, PROBLEM_UNREADABLE_MAP, "%s", strerror(error));
    if (error)
        log_error("%s is not loaded: %s", l->path, p.detail);
    else
        format_import_levels(bytes.data, bytes.length, &options, receive, l);
    arena_free(&choices);
    buffer_free(&bytes);
}

/* For "level.tmx", that is "level.tmx.options" or else "level.options". */
static bool find_options(const loading *l, char path[OPTIONS_PATH_SIZE]) {
    struct stat file;
    snprintf(path, OPTIONS_PATH_SIZE, "%s" OPTIONS_ENDING, l->path);
    if (lstat(path, &file) == 0)
        return true;
    snprintf(path, OPTIONS_PATH_SIZE, "%s/%s" OPTIONS_ENDING, l->folder, l->name);
    return lstat(path, &file) == 0;
}

static bool load_file(loading *l) {
    char path[OPTIONS_PATH_SIZE];
    options_file file = {0};
    problem p;
    if (!find_options(l, path) || options_file_read(&file, path, &p))
        import_file(l, upload_options_for_import(&file.options));
    else
        log_error("%s is not loaded: %s: %s", l->path, path, p.detail);
    options_file_free(&file);
    return l->has_loaded;
}

/* What the files so far with one base name came to. */
typedef struct namesakes {
    char name[NAME_MAX + 1];
    bool any, loaded;
} namesakes;

static void load_entry(service *s, const char *folder, const char *entry, namesakes *earlier) {
    char path[PATH_MAX], name[NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/%s", folder, entry);
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    base_name(entry, name);
    if (strcmp(name, earlier->name) != 0) {
        *earlier = (namesakes){0};
        memcpy(earlier->name, name, strlen(name) + 1);
    }
    bool goes_with_map =
        ends_with(entry, ".tsx") || ends_with(entry, ".tsj") || ends_with(entry, ".tx");
    if (earlier->any && ends_with(entry, ".png"))
        log_info("%s is taken for the art of the file with its name, and passed over", path);
    else if (earlier->loaded && !goes_with_map)
        log_error("%s is not loaded: another file gave map '%s'", path, name);
    else if (!earlier->loaded)
        earlier->loaded = load_file(&(loading){s, folder, name, path, false});
    earlier->any = true;
}

/* Options with a slip in their file's name would otherwise be passed over in silence. */
static void check_options_have_map(const char *folder, const char *options,
                                   struct dirent *const *entries, int count) {
    char wanted[NAME_MAX + 1], name[NAME_MAX + 1];
    base_name(options, wanted);
    size_t length = strlen(wanted);
    for (int i = 0; i < count; i++) {
        const char *entry = entries[i]->d_name;
        if (strncmp(entry, wanted, length) != 0 || ends_with(entry, OPTIONS_ENDING))
            continue;
        base_name(entry, name);
        if (strcmp(name, wanted) == 0 || strcmp(entry, wanted) == 0)
            return;
    }
    log_warning("%s/%s is passed over: there is no map file named %s", folder, options, wanted);
}

bool map_folder_load(service *s, const char *folder, problem *p) {
    struct dirent **entries;
    int count = scandir(folder, &entries, may_be_map, compare_entries);
    if (count < 0)
        return problem_set(p, PROBLEM_UNREADABLE_MAP, "%s", strerror(errno));
    namesakes earlier = {0};
    for (int i = 0; i < count; i++) {
        if (ends_with(entries[i]->d_name, OPTIONS_ENDING))
            check_options_have_map(folder, entries[i]->d_name, entries, count);
        else
            load_entry(s, folder, entries[i]->d_name, &earlier);
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return true;
}
