/* A child program whose output goes to a log. It is killed if the thread that started it ends. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct process {
    pid_t pid;  /* 0 once it has ended */
    int status; /* then: its exit code, or 128 plus the signal */
    char log_path[300];
    char address[128]; /* of a daemon: HOST:PORT or unix:PATH */
} process;

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Leading arguments of the form NAME=value go to the environment. */
process process_start(const char *const *arguments);
/* Waits for the end and returns the status. */
int process_wait(process *p);
int process_signal_and_wait(process *p, int signal);
/* The log so far, valid until the next call. */
const char *process_log(const process *p);
/* Waits until the log has `text`; false if the process ends first. */
bool process_await_log(process *p, const char *text);
/* Resident memory, now and at its highest. */
double process_megabytes(const process *p);
double process_cpu_seconds(const process *p);
double process_peak_megabytes(const process *p);

/* Starts the daemon with only these arguments, which may be NULL. */
process daemon_spawn(const char *const *arguments);
/* Starts it on a free loopback port, unless the arguments say otherwise, and waits until it serves.
 */
process daemon_start(const char *const *arguments);
/* Gives up unless SIGTERM ends it cleanly, which is also how sanitizers' findings show. */
void daemon_stop(process *p);

#endif
