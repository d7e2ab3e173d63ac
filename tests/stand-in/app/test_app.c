// Launches kernels of known cost, and misbehaves on request. Its arguments are options, then steps to take in order.
// docs/internals/stand-in.md lists them.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "kernels.h"
#include "modules.h"
#include "markers.h"

enum { KERNELS = sizeof kernels / sizeof *kernels, MAX_BATCH = 256, MAX_THREADS = 64, FAILURE = 3, USAGE = 64 };

struct launches {
    const struct kernel *kernel;
    long times, grid, gpu, work, hot, threads, pause_us;
    bool ramp, graph, background, all_reduce;
    const char *until;
};

static long run_number = 1;
static bool lazy;

static _Noreturn void refuse(const char *argument) {
    fprintf(stderr, "test-app: cannot make sense of '%s'\n", argument);
    exit(USAGE);
}

// What follows "name=" in `argument`, or null.
static const char *value_of(const char *argument, const char *name) {
    size_t length = strlen(name);
    return !strncmp(argument, name, length) && argument[length] == '=' ? argument + length + 1 : NULL;
}

static bool read_number(const char *argument, const char *name, long *number) {
    const char *value = value_of(argument, name);
    if (value) *number = atol(value);
    return value;
}

static const struct kernel *kernel_of(const char *step) {
    size_t length = strcspn(step, ":,");
    for (size_t index = 0; index < KERNELS; index++) {
        if (strlen(kernels[index].name) == length && !strncmp(kernels[index].name, step, length)) return &kernels[index];
    }
    return NULL;
}

static struct launches *parse_launches(const char *step) {
    struct launches *it = malloc(sizeof *it);
    *it = (struct launches){.kernel = kernel_of(step), .times = 1, .grid = 1024000, .work = 1, .hot = -1};
    char *rest = strdup(step), *head = strsep(&rest, ",");
    if (strchr(head, ':')) it->times = atol(strchr(head, ':') + 1);
    for (char *option; (option = strsep(&rest, ","));) {
        if (!strcmp(option, "ramp")) it->ramp = true;
        else if (!strcmp(option, "graph")) it->graph = true;
        else if (!strcmp(option, "all-reduce")) it->all_reduce = true;
        else if (!strcmp(option, "background")) it->background = true;
        else if (read_module_option(option, &it->kernel)) continue;
        else if (value_of(option, "until")) it->until = value_of(option, "until");
        else if (!read_number(option, "grid", &it->grid) && !read_number(option, "gpu", &it->gpu) &&
                 !read_number(option, "work", &it->work) && !read_number(option, "hot", &it->hot) &&
                 !read_number(option, "threads", &it->threads) && !read_number(option, "pause", &it->pause_us)) {
            refuse(step);
        }
    }
    if (it->threads > MAX_THREADS) refuse(step);
    if (it->until && !it->pause_us) it->pause_us = 1000;
    return it;
}

static void *launch(void *argument) {
    const struct launches *it = argument;
    for (size_t index = 0; !lazy && index < KERNELS; index++) runtime_load(&kernels[index], it->gpu);
    struct code_object *code = runtime_load(it->kernel, it->gpu);
    struct packet batch[MAX_BATCH];
    size_t count = 0;
    for (long turn = 1; it->until ? access(it->until, F_OK) : turn <= it->times; turn++) {
        uint32_t work = it->work * (it->ramp ? turn : 1);
        batch[count++] = (struct packet){code, it->grid, work, it->hot, !strcmp(it->kernel->name, "handshake")};
        if (it->graph && count < MAX_BATCH && turn < it->times) continue;
        (it->all_reduce ? runtime_all_reduce : runtime_submit)(batch, count);
        count = 0;
        if (it->pause_us) usleep(it->pause_us);
    }
    return NULL;
}

static void launch_step(const char *step) {
    struct launches *it = parse_launches(step);
    pthread_t threads[MAX_THREADS];
    long count = it->threads ? it->threads : it->background;
    if (!count) launch(it);
    for (long index = 0; index < count; index++) pthread_create(&threads[index], NULL, launch, it);
    for (long index = 0; index < count && !it->background; index++) pthread_join(threads[index], NULL);
}

// BYTES[:TIMES][,from=GPU][,to=GPU]
static void copy_step(const char *value) {
    long from = HOST, to = HOST;
    char *rest = strdup(value), *head = strsep(&rest, ",");
    for (char *option; (option = strsep(&rest, ","));) {
        if (!read_number(option, "from", &from) && !read_number(option, "to", &to)) refuse(value);
    }
    for (long left = strchr(head, ':') ? atol(strchr(head, ':') + 1) : 1; left > 0; left--) {
        runtime_copy(&(struct copy){from, to, atol(head)});
    }
}

static void echo_input(void) {
    for (int byte; (byte = getchar()) != EOF;) putchar(byte);
}

static void print_peak_memory(void) {
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status)) {
        if (!strncmp(line, "VmHWM:", 6)) printf("%ld\n", atol(line + 6));
    }
    fclose(status);
}

static void print_cpu_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    printf("%lld\n", time.tv_sec * 1000000000ll + time.tv_nsec);
}

// Closes all but the standard descriptors, as a daemon does, and gives their numbers to `path`.
static void take_descriptors(const char *path) {
    for (int descriptor = 3; descriptor < 256; descriptor++) close(descriptor);
    for (int descriptor = 3; descriptor < 32; descriptor++) open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
}

// LIBRARY:FUNCTION:NUMBER
static void call(const char *what) {
    char *rest = strdup(what), *library = strsep(&rest, ":"), *name = strsep(&rest, ":");
    void *opened = dlopen(library, RTLD_NOW);
    int (*function)(int) = opened && name ? dlsym(opened, name) : NULL;
    if (!function) refuse(what);
    if (function(rest ? atoi(rest) : 0)) exit(FAILURE);
}

static void load(const char *library) {
    if (!dlopen(library, RTLD_LAZY | RTLD_GLOBAL)) refuse(library);
}

static int print_if_named(struct dl_phdr_info *library, size_t, void *name) {
    if (strstr(library->dlpi_name, name)) puts(realpath(library->dlpi_name, NULL));
    return 0;
}

static void exit_now(int) { exit(0); }

static void exit_on_timer(long milliseconds) {
    signal(SIGPROF, exit_now);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}}, NULL);
}

static void take_steps(char **steps, char **end);

// The child takes the steps up to the matching "join" and exits; the parent waits for it and takes the rest.
static char **fork_step(char **step, char **end) {
    char **join = step + 1;
    for (int depth = 1; join < end && (depth += !strcmp(*join, "fork") - !strcmp(*join, "join"));) join++;
    pid_t child = fork();
    if (!child) {
        take_steps(step + 1, join);
        exit(0);
    }
    int status;
    if (waitpid(child, &status, 0) != child || status) exit(FAILURE);
    return join;
}

static void exec_step(char **step, char **end) {
    *step = "test-app";
    *end = NULL;
    execv("/proc/self/exe", step);
    refuse("exec");
}

static void take_steps(char **steps, char **end) {
    for (char **at = steps; at < end; at++, fflush(stdout)) {
        const char *step = *at, *value;
        long number;
        if (kernel_of(step)) launch_step(step);
        else if (take_marker_step(step)) continue;
        else if (!strcmp(step, "start")) runtime_start();
        else if (!strcmp(step, "sync")) runtime_synchronize();
        else if ((value = value_of(step, "copy"))) copy_step(value);
        else if (!strcmp(step, "get-device")) runtime_get_device();
        else if (!strcmp(step, "unload")) runtime_unload_all();
        else if (!strcmp(step, "fork")) at = fork_step(at, end);
        else if (!strcmp(step, "exec")) exec_step(at, end);
        else if (!strcmp(step, "stdin")) echo_input();
        else if (!strcmp(step, "peak-memory")) print_peak_memory();
        else if (!strcmp(step, "cpu-time")) print_cpu_time();
        else if (!strcmp(step, "kill")) raise(SIGKILL);
        else if (!strcmp(step, "_exit")) _exit(0);
        else if (read_number(step, "exit", &number)) exit(number);
        else if (read_number(step, "exit-on-timer", &number)) exit_on_timer(number);
        else if ((value = value_of(step, "call"))) call(value);
        else if ((value = value_of(step, "load"))) load(value);
        else if ((value = value_of(step, "libraries"))) dl_iterate_phdr(print_if_named, (void *)value);
        else if (!strcmp(step, "ignore-sigterm")) signal(SIGTERM, SIG_IGN);
        else if (read_number(step, "sleep", &number)) usleep(1000 * number);
        else if (read_number(step, "on-run", &number)) at += number != run_number;
        else if ((value = value_of(step, "print"))) puts(value);
        else if ((value = value_of(step, "warn"))) fprintf(stderr, "%s\n", value);
        else if ((value = value_of(step, "getenv"))) puts(getenv(value) ? getenv(value) : "");
        else if ((value = value_of(step, "touch"))) close(open(value, O_WRONLY | O_CREAT, 0600));
        else if ((value = value_of(step, "remove"))) unlink(value);
        else if ((value = value_of(step, "wait"))) while (access(value, F_OK)) usleep(2000);
        else if ((value = value_of(step, "take-descriptors"))) take_descriptors(value);
        else if (!(value = value_of(step, "chdir")) || chdir(value)) refuse(step);
    }
}

// The file gains a byte with each run.
static long count_run(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (file < 0 || write(file, ".", 1) != 1) refuse(path);
    long runs = lseek(file, 0, SEEK_CUR);
    close(file);
    return runs;
}

// Moves each step that launches kernels to the place of the one before it, and the first to the last.
static void rotate(char **steps, char **end) {
    for (char **previous = NULL, **at = steps; at < end; at++) {
        if (!kernel_of(*at)) continue;
        if (previous) {
            char *step = *previous;
            *previous = *at;
            *at = step;
        }
        previous = at;
    }
}

int main(int count, char **arguments) {
    char **steps = arguments + 1, **end = arguments + count;
    long rounds = 1;
    bool rotates = false;
    // A test that fails leaves no process behind.
    alarm(300);
    for (; steps < end && !strncmp(*steps, "--", 2); steps++) {
        if (value_of(*steps, "--runs")) run_number = count_run(value_of(*steps, "--runs"));
        else if (!strcmp(*steps, "--rotate")) rotates = true;
        else if (!strcmp(*steps, "--lazy")) lazy = true;
        else if (!read_number(*steps, "--rounds", &rounds)) refuse(*steps);
    }
    for (long turn = 1; rotates && turn < run_number; turn++) rotate(steps, end);
    for (long round = 0; round < rounds; round++) take_steps(steps, end);
    return 0;
}
