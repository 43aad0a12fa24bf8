#include "e2e/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/scratch.h"

enum {
    MAX_ARGUMENTS = 64,
    PATIENCE_MILLISECONDS = 120000
};

static bool is_assignment(const char *argument) {
    return argument && argument[0] >= 'A' && argument[0] <= 'Z' && strchr(argument, '=');
}

process process_start(const char *const *arguments) {
    static atomic_int started;
    process p = {0};
    snprintf(p.log_path, sizeof p.log_path, "%s/%d.log", scratch_folder(), started++);
    int log = open(p.log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    p.pid = fork();
    if (log < 0 || p.pid < 0)
        give_up("cannot start %s", arguments[0]);
    if (p.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        for (; is_assignment(*arguments); arguments++)
            putenv((char *)*arguments);
        execvp(arguments[0], (char *const *)arguments);
        perror(arguments[0]);
        _exit(127);
    }
    close(log);
    return p;
}

static bool has_ended(process *p, int wait_options) {
    int status;
    if (p->pid && waitpid(p->pid, &status, wait_options) == p->pid) {
        p->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        p->pid = 0;
    }
    return p->pid == 0;
}

int process_wait(process *p) {
    while (!has_ended(p, 0))
        continue;
    return p->status;
}

int process_signal_and_wait(process *p, int signal) {
    if (p->pid)
        kill(p->pid, signal);
    return process_wait(p);
}

const char *process_log(const process *p) {
    static _Thread_local char *text;
    free(text);
    text = file_contents(p->log_path, NULL);
    return text;
}

bool process_await_log(process *p, const char *text) {
    for (int waited = 0; waited < PATIENCE_MILLISECONDS; waited += 2) {
        bool ended = has_ended(p, WNOHANG);
        if (strstr(process_log(p), text))
            return true;
        if (ended)
            break;
        poll(NULL, 0, 2);
    }
    return false;
}

static double megabytes_in_status(const process *p, const char *key) {
    char *status = file_contents(text_of("/proc/%d/status", p->pid), NULL);
    double megabytes = strtod(strstr(status, key) + strlen(key), NULL) * 1024 / 1e6;
    free(status);
    return megabytes;
}

double process_cpu_seconds(const process *p) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(p->pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        give_up("cannot read a process's processor time");
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

double process_megabytes(const process *p) {
    return megabytes_in_status(p, "VmRSS:");
}

double process_peak_megabytes(const process *p) {
    return megabytes_in_status(p, "VmHWM:");
}

static process spawn(const char *const *arguments, bool on_free_port) {
    const char *all[MAX_ARGUMENTS], *program = getenv("TEST_DAEMON");
    size_t count = 0;
    if (on_free_port)
        all[count++] = "GRIDSWEEP_LISTEN=127.0.0.1:0";
    while (arguments && is_assignment(*arguments))
        all[count++] = *arguments++;
    all[count++] = program ? program : "build/gridsweepd";
    while (arguments && *arguments && count + 1 < MAX_ARGUMENTS)
        all[count++] = *arguments++;
    all[count] = NULL;
    return process_start(all);
}

process daemon_spawn(const char *const *arguments) {
    return spawn(arguments, false);
}

process daemon_start(const char *const *arguments) {
    static const char announcement[] = "listening on ";
    process p = spawn(arguments, true);
    if (!process_await_log(&p, announcement))
        give_up("the daemon did not start:\n%s", process_log(&p));
    sscanf(strstr(process_log(&p), announcement) + strlen(announcement), "%127s", p.address);
    return p;
}

void daemon_stop(process *p) {
    if (process_signal_and_wait(p, SIGTERM) != 0)
        give_up("the daemon ended with status %d:\n%s", p->status, process_log(p));
}
