#include "daemon/map_folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "format/format.h"
#include "support/limits.h"
#include "support/log.h"
#include "support/whole_file.h"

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

static const gs_map *import_file(service *s, const char *folder, const char *path,
                                 import_report *report, problem *p) {
    buffer bytes = {.allocator = &s->memory->requests, .limit = LIMIT_MAP_BYTES};
    import_options options = {.directory = folder,
                              .newlines_intact = true,
                              .map_allocator = &s->memory->maps,
                              .scratch_allocator = &s->memory->requests};
    int error = whole_file_read(path, &bytes);
    if (error == ENOMEM)
        problem_out_of_memory(p);
    else if (error)
        problem_set(p, PROBLEM_UNREADABLE_MAP, "%s", strerror(error));
    const gs_map *map = error ? NULL : format_import(bytes.data, bytes.length, &options, report, p);
    buffer_free(&bytes);
    return map;
}

/* Logs a failure, unless the file only goes with a map, as a tileset does. */
static bool load_file(service *s, const char *folder, const char *name, const char *path) {
    import_report report = {0};
    problem p;
    const gs_map *map = import_file(s, folder, path, &report, &p);
    if (report.is_companion)
        return false;
    for (size_t i = 0; map && i < report.warning_count; i++)
        log_warning("%s: %s", path, report.warnings[i]);
    bool is_named = gs_name_is_valid(name);
    if (map && !is_named)
        problem_set(&p, PROBLEM_INVALID_NAME, "%s", gs_status_text(GS_ERROR_NAME));
    bool loaded = map && is_named && offer(s, name, path, map, &report, &p);
    gs_map_release(map);
    if (!loaded)
        log_error("%s is not loaded: %s", path, p.detail);
    return loaded;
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
        earlier->loaded = load_file(s, folder, name, path);
    earlier->any = true;
}

bool map_folder_load(service *s, const char *folder, problem *p) {
    struct dirent **entries;
    int count = scandir(folder, &entries, may_be_map, compare_entries);
    if (count < 0)
        return problem_set(p, PROBLEM_UNREADABLE_MAP, "%s", strerror(errno));
    namesakes earlier = {0};
    for (int i = 0; i < count; i++) {
        load_entry(s, folder, entries[i]->d_name, &earlier);
        free(entries[i]);
    }
    free(entries);
    return true;
}
