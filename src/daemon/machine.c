#include "daemon/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LINE_SIZE = 1024
};

/* The controller of cgroup version 2, as /proc/self/cgroup names it. */
#define UNIFIED ""

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "re");
}

/* The number after `key` at the start of a line, divided by the next if there is one; infinity for
 * "max", -1 or no such line. */
static double read_limit(const char *folder, const char *name, const char *key) {
    FILE *file = open_in(folder, name);
    if (!file)
        return INFINITY;
    char line[LINE_SIZE] = "", *rest = line;
    double limit = 0;
    while (limit == 0 && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            limit = strtod(line + strlen(key), &rest);
    fclose(file);
    if (limit <= 0)
        return INFINITY;
    double period = strtod(rest, NULL);
    return period > 0 ? limit / period : limit;
}

static bool list_has(char *list, const char *wanted) {
    for (const char *item; (item = strsep(&list, ",")) != NULL;)
        if (strcmp(item, wanted) == 0)
            return true;
    return false;
}

/* Each line is ID:CONTROLLERS:PATH. */
static void find_group(const char *root, const char *controller, char group[LINE_SIZE]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return;
    for (char line[LINE_SIZE]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && list_has(controllers, controller))
            snprintf(group, LINE_SIZE, "%.*s", (int)strcspn(rest, "\n"), rest);
    }
    fclose(file);
}

/* Where a controller is mounted, and the part of `group` below that. A container may have only its
 * own branch mounted, while it is told the group's whole path. */
static char *find_mount(const char *root, const char *controller, char *group,
                        char mount[LINE_SIZE]) {
    snprintf(mount, LINE_SIZE, "/sys/fs/cgroup/%s", controller);
    FILE *file = open_in(root, "proc/self/mountinfo");
    if (!file)
        return group;
    char *below = group;
    for (char line[LINE_SIZE]; fgets(line, sizeof line, file);) {
        char branch[LINE_SIZE], place[LINE_SIZE], type[LINE_SIZE], options[LINE_SIZE];
        const char *tail = strstr(line, " - ");
        if (!tail || sscanf(line, "%*s %*s %*s %s %s", branch, place) != 2 ||
            sscanf(tail, " - %s %*s %s", type, options) != 2)
            continue;
        bool has_controller = *controller
                                  ? strcmp(type, "cgroup") == 0 && list_has(options, controller)
                                  : strcmp(type, "cgroup2") == 0;
        size_t length = strcmp(branch, "/") == 0 ? 0 : strlen(branch);
        if (has_controller && strncmp(group, branch, length) == 0 &&
            (group[length] == '/' || !group[length])) {
            memcpy(mount, place, strlen(place) + 1);
            below = group + length;
        }
    }
    fclose(file);
    return below;
}

/* The least limit of this process's cgroup and of those above it. */
static double least_limit(const char *root, const char *controller,
                          double (*limit_in)(const char *folder)) {
    char group[LINE_SIZE] = "", mount[LINE_SIZE], folder[PATH_MAX];
    find_group(root, controller, group);
    char *below = find_mount(root, controller, group, mount);
    for (double least = INFINITY;;) {
        snprintf(folder, sizeof folder, "%s%s%s", root, mount, below);
        least = fmin(least, limit_in(folder));
        char *slash = strrchr(below, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

static double unified_cores(const char *folder) {
    return read_limit(folder, "cpu.max", "");
}

/* NaN, from infinity over infinity, loses in fmin. */
static double legacy_cores(const char *folder) {
    return read_limit(folder, "cpu.cfs_quota_us", "") / read_limit(folder, "cpu.cfs_period_us", "");
}

/* Past memory.high the kernel kills nothing, but it stalls the process. */
static double unified_memory(const char *folder) {
    return fmin(read_limit(folder, "memory.max", ""), read_limit(folder, "memory.high", ""));
}

/* The second covers groups above those that a container can see. */
static double legacy_memory(const char *folder) {
    return fmin(read_limit(folder, "memory.limit_in_bytes", ""),
                read_limit(folder, "memory.stat", "hierarchical_memory_limit "));
}

size_t machine_cores(const char *root) {
    cpu_set_t allowed;
    double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? (double)CPU_COUNT(&allowed)
                       : (double)sysconf(_SC_NPROCESSORS_ONLN);
    double quota =
        fmin(least_limit(root, UNIFIED, unified_cores), least_limit(root, "cpu", legacy_cores));
    return (size_t)fmax(1, ceil(fmin(cores, quota)));
}

size_t machine_memory(const char *root) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double limit = fmin(least_limit(root, UNIFIED, unified_memory),
                        least_limit(root, "memory", legacy_memory));
    return (size_t)fmin(bytes, limit);
}
