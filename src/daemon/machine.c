#include "daemon/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A file's first number, divided by its second if it has one; infinity for "max", -1 or no file. */
static double read_limit(const char *folder, const char *name) {
    char path[PATH_MAX + 64], text[64] = "", *rest = text;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    double limit = fgets(text, sizeof text, file) ? strtod(text, &rest) : 0;
    fclose(file);
    if (limit <= 0)
        return INFINITY;
    double period = strtod(rest, NULL);
    return period > 0 ? limit / period : limit;
}

/* The least limit in file `name` over this process's version 2 cgroup and those above it. */
static double unified_limit(const char *root, const char *name) {
    char folder[PATH_MAX], line[PATH_MAX / 2], group[PATH_MAX / 2] = "";
    snprintf(folder, sizeof folder, "%s/proc/self/cgroup", root);
    FILE *file = fopen(folder, "re");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, "0::", 3) == 0)
            snprintf(group, sizeof group, "%.*s", (int)strcspn(line + 3, "\n"), line + 3);
    if (file)
        fclose(file);

    for (double least = INFINITY;;) {
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, group);
        least = fmin(least, read_limit(folder, name));
        char *slash = strrchr(group, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

size_t machine_cores(const char *root) {
    cpu_set_t allowed;
    double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? (double)CPU_COUNT(&allowed)
                       : (double)sysconf(_SC_NPROCESSORS_ONLN);
    /* Version 1, as a container sees it. NaN, from infinity over infinity, loses in fmin. */
    double legacy = read_limit(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us") /
                    read_limit(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us");
    return (size_t)fmax(1, ceil(fmin(cores, fmin(legacy, unified_limit(root, "cpu.max")))));
}

size_t machine_memory(const char *root) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double legacy = read_limit(root, "sys/fs/cgroup/memory/memory.limit_in_bytes");
    return (size_t)fmin(bytes, fmin(legacy, unified_limit(root, "memory.max")));
}
