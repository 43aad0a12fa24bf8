/* Limits of cgroups, read from trees laid out as the kernel does. */
#include <string.h>
#include <sys/stat.h>

#include "daemon/machine.h"
#include "support/scratch.h"
#include "support/testing.h"

#define LIMIT "268435456\n"
#define NO_LEGACY_LIMIT "9223372036854771712\n"
#define GROUPS "proc/self/cgroup"
#define MOUNTS "proc/self/mountinfo"
#define TOP "sys/fs/cgroup/"

typedef struct file {
    const char *name, *text;
} file;

/* Each allows one core and LIMIT bytes. */
static const file trees[][8] = {
    {{GROUPS, "0::/pod/daemon\n"},
     {TOP "pod/memory.max", LIMIT},
     {TOP "pod/cpu.max", "max 100000\n"},
     {TOP "pod/daemon/memory.max", "max\n"},
     {TOP "pod/daemon/cpu.max", "50000 100000\n"}},
    {{GROUPS, "0::/slice/daemon\n"},
     {MOUNTS, "30 23 0:26 / /sys/fs/cgroup/unified rw shared:4 - cgroup2 cgroup2 rw\n"},
     {TOP "unified/slice/memory.high", LIMIT},
     {TOP "unified/slice/cpu.max", "100000 100000\n"},
     {TOP "unified/slice/daemon/memory.max", "536870912\n"}},
    {{TOP "memory/memory.limit_in_bytes", LIMIT},
     {TOP "cpu/cpu.cfs_quota_us", "100000\n"},
     {TOP "cpu/cpu.cfs_period_us", "100000\n"}},
    {{GROUPS, "5:cpuset:/other\n4:cpu,cpuacct:/slice/daemon\n3:memory:/slice/daemon\n0::/\n"},
     {TOP "memory/memory.limit_in_bytes", NO_LEGACY_LIMIT},
     {TOP "memory/slice/memory.limit_in_bytes", LIMIT},
     {TOP "memory/slice/daemon/memory.limit_in_bytes", NO_LEGACY_LIMIT},
     {TOP "cpu/slice/daemon/cpu.cfs_quota_us", "-1\n"},
     {TOP "cpu/slice/cpu.cfs_quota_us", "20000\n"},
     {TOP "cpu/slice/cpu.cfs_period_us", "50000\n"}},
    {{GROUPS, "4:cpu,cpuacct:/docker/1/inner\n3:memory:/docker/1/inner\n"},
     {MOUNTS, "31 23 0:27 /docker/1 /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
              "32 23 0:28 /docker/1 /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
              "33 23 0:29 /docker/1 /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"},
     {TOP "memory/inner/memory.stat",
      "cache 4096\nhierarchical_memory_limit " LIMIT "total_rss 1\n"},
     {TOP "cpu,cpuacct/inner/cpu.cfs_quota_us", "100000\n"},
     {TOP "cpu,cpuacct/inner/cpu.cfs_period_us", "100000\n"}},
};

static void write_nested(const char *name, const char *text) {
    for (const char *slash = name; (slash = strchr(slash + 1, '/')) != NULL;)
        mkdir(text_of("%s/%.*s", scratch_folder(), (int)(slash - name), name), 0700);
    scratch_write(name, text);
}

START_TEST(the_cgroup_sizes_threads_and_memory) {
    ck_assert_uint_gt(machine_memory(scratch_folder()), 268435456);
    for (const file *f = trees[_i]; f->name; f++)
        write_nested(f->name, f->text);
    ck_assert_uint_eq(machine_cores(scratch_folder()), 1);
    ck_assert_uint_eq(machine_memory(scratch_folder()), 268435456);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_cgroup_sizes_threads_and_memory, 0,
                        sizeof trees / sizeof *trees);
}
