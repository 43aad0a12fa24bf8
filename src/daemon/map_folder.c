#include "daemon/map_folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "format/format.h"
#include "support/limits.h"
#include "support/log.h"

static bool read_file(const char *path, size_t size, buffer *bytes, problem *p) {
    if (size > LIMIT_MAP_BYTES)
        return problem_set(p, PROBLEM_BODY_TOO_LARGE, "it is over %zu bytes", LIMIT_MAP_BYTES);
    if (!buffer_reserve(bytes, size))
        return problem_out_of_memory(p);
    FILE *file = fopen(path, "rbe");
    bytes->length = file ? fread(bytes->data, 1, size, file) : 0;
    bool whole =
        (file && !ferror(file)) || problem_set(p, PROBLEM_UNREADABLE_MAP, "%s", strerror(errno));
    if (file)
        fclose(file);
    return whole && buffer_text(bytes);
}

static bool offer(service *s, const char *name, const char *path, const gs_map *map, problem *p) {
    map_write write = {.kind = WRITE_OFFER, .map = map, .durable = store_is_durable(s->store)};
    bool offered = store_write(s->store, name, &write, p);
    snapshot_release(&write.result);
    if (offered && write.outcome == WRITE_DECLINED)
        log_warning("%s differs, but map '%s' has changes of its own and is kept; delete the map "
                    "and restart, or PUT the file, to replace it",
                    path, name);
    else if (offered && write.outcome != WRITE_NEEDLESS)
        log_info("loaded map '%s' from %s", name, path);
    return offered;
}

static bool load_file(service *s, const char *folder, const char *name, const char *path,
                      size_t size, problem *p) {
    if (!gs_name_is_valid(name))
        return problem_set(p, PROBLEM_INVALID_NAME, "%s", gs_status_text(GS_ERROR_NAME));
    buffer bytes = {.allocator = &s->memory->requests};
    import_options options = {.directory = folder,
                              .map_allocator = &s->memory->maps,
                              .scratch_allocator = &s->memory->requests};
    import_report report = {0};
    const gs_map *map = read_file(path, size, &bytes, p)
                            ? format_import(bytes.data, bytes.length, &options, &report, p)
                            : NULL;
    buffer_free(&bytes);
    for (size_t i = 0; map && i < report.warning_count; i++)
        log_warning("%s: %s", path, report.warnings[i]);
    bool loaded = map && offer(s, name, path, map, p);
    gs_map_release(map);
    return loaded;
}

/* `previous` is the last name loaded: of two files with one base name, the first counts. */
static void load_entry(service *s, const char *folder, const char *entry, char *previous) {
    char path[PATH_MAX], name[NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/%s", folder, entry);
    const char *dot = strrchr(entry, '.');
    snprintf(name, sizeof name, "%.*s", (int)(dot ? (size_t)(dot - entry) : strlen(entry)), entry);
    struct stat file;
    if (entry[0] == '.' || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    problem p;
    if (strcmp(name, previous) == 0)
        log_error("%s is not loaded: another file gave map '%s'", path, name);
    else if (load_file(s, folder, name, path, (size_t)file.st_size, &p))
        memcpy(previous, name, sizeof name);
    else
        log_error("%s is not loaded: %s", path, p.detail);
}

bool map_folder_load(service *s, const char *folder, problem *p) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return problem_set(p, PROBLEM_UNREADABLE_MAP, "%s", strerror(errno));
    char previous[NAME_MAX + 1] = "";
    for (int i = 0; i < count; i++) {
        load_entry(s, folder, entries[i]->d_name, previous);
        free(entries[i]);
    }
    free(entries);
    return true;
}
