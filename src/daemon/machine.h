/* What this process may use of the machine, within its cgroup. */
#ifndef DAEMON_MACHINE_H
#define DAEMON_MACHINE_H

#include <stddef.h>

/* `root` is put before /proc and /sys, and is "" outside tests. */
size_t machine_cores(const char *root);
size_t machine_memory(const char *root);

#endif
