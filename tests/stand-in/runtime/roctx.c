// Stands in for librocprofiler-sdk-roctx: it only counts, and hands its tables to the SDK at the first call.
// Built with OLD_LIBRARY it is libroctx64, of which the SDK never hears.
#include "roctx.h"

#include <pthread.h>
#include <unistd.h>

#include "register.h"

static _Thread_local int level;
static _Atomic uint64_t last_range;

static void mark(const char *) {}
static int push(const char *) { return level++; }
static int pop(void) { return level ? --level : -1; }
static uint64_t start(const char *) { return ++last_range; }
static void stop(uint64_t) {}
static int get_thread_id(uint64_t *thread) { return *thread = gettid(), 0; }
static int notify(uint64_t) { return 0; }

static struct roctx_core_table core = {sizeof core, mark, push, pop, start, stop, get_thread_id};
static struct roctx_control_table control = {sizeof control, notify, notify};

static void announce(void) {
#ifndef OLD_LIBRARY
    static size_t names = sizeof names;
    rocprofiler_register_library_api_table("roctx", NULL, 10000, (void *[]){&core, &control, &names}, 3, NULL);
#endif
}

static pthread_once_t announced = PTHREAD_ONCE_INIT;
#define THROUGH(table) (pthread_once(&announced, announce), &table)

void roctxMarkA(const char *message) { THROUGH(core)->mark(message); }
int roctxRangePushA(const char *message) { return THROUGH(core)->push(message); }
int roctxRangePop(void) { return THROUGH(core)->pop(); }
uint64_t roctxRangeStartA(const char *message) { return THROUGH(core)->start(message); }
void roctxRangeStop(uint64_t range) { THROUGH(core)->stop(range); }
int roctxGetThreadId(uint64_t *thread) { return THROUGH(core)->get_thread_id(thread); }
int roctxProfilerPause(uint64_t thread) { return THROUGH(control)->pause(thread); }
int roctxProfilerResume(uint64_t thread) { return THROUGH(control)->resume(thread); }
