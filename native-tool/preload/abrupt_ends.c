// Lets the native tool save its last rows when the application ends without its exit handlers. The SDK releases the
// application before it tells the tool that a kernel has finished, so those rows are still on their way.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

// The native tool sets it. `may_return` is true for an exec, which can fail.
EXPORTED void (*_Atomic rpc_before_abrupt_end)(bool may_return);

static __typeof__(_exit) *next__exit;
static __typeof__(execv) *next_execv, *next_execvp;
static __typeof__(execve) *next_execve, *next_execvpe;

// Done early, since a signal handler or the child of a vfork may not call dlsym.
__attribute__((constructor)) static void find_next_functions(void) {
    next__exit = dlsym(RTLD_NEXT, "_exit");
    next_execv = dlsym(RTLD_NEXT, "execv");
    next_execvp = dlsym(RTLD_NEXT, "execvp");
    next_execve = dlsym(RTLD_NEXT, "execve");
    next_execvpe = dlsym(RTLD_NEXT, "execvpe");
}

static void prepare(bool may_return) {
    // Another library's constructor can run before ours.
    if (!next_execvpe) find_next_functions();
    void (*tell_tool)(bool) = rpc_before_abrupt_end;
    if (tell_tool) tell_tool(may_return);
}

EXPORTED void _exit(int status) {
    prepare(false);
    next__exit(status);
    __builtin_unreachable();
}

EXPORTED void _Exit(int status) { _exit(status); }

EXPORTED int execv(const char *path, char *const arguments[]) {
    prepare(true);
    return next_execv(path, arguments);
}

EXPORTED int execvp(const char *file, char *const arguments[]) {
    prepare(true);
    return next_execvp(file, arguments);
}

EXPORTED int execve(const char *path, char *const arguments[], char *const environment[]) {
    prepare(true);
    return next_execve(path, arguments, environment);
}

EXPORTED int execvpe(const char *file, char *const arguments[], char *const environment[]) {
    prepare(true);
    return next_execvpe(file, arguments, environment);
}
