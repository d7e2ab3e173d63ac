// Stands in for HIP and HSA. It announces itself before main, as HIP does.
#include "runtime.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "register.h"

static struct hsa_table table;
static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
static pid_t started_by;

static void announce(const char *name) { rocprofiler_register_library_api_table(name, NULL, 10000, (void *[]){&table}, 1, NULL); }

__attribute__((constructor)) static void register_before_main(void) { announce("hip_compiler"); }

static char serve(char *message, size_t length) {
    for (char *variable = message + 1; variable < message + length; variable += strlen(variable) + 1) {
        putenv(strdup(variable));
    }
    int (*act)(struct hsa_table *) = stand_in_sdk_function(*message == ATTACH ? "stand_in_attach" : "stand_in_detach");
    // As in SDK 1.4.1, a process that exports a tool's entry point cannot be attached.
    if (dlsym(RTLD_DEFAULT, "rocprofiler_configure")) return 1;
    pthread_mutex_lock(&loading);
    int failed = act(&table);
    pthread_mutex_unlock(&loading);
    return failed;
}

// The real attach library uses ptrace, which containers often forbid.
static void *listen_for_attach(void *socket) {
    static char message[1 << 16];
    for (int peer; (peer = accept4((intptr_t)socket, NULL, NULL, SOCK_CLOEXEC)) >= 0; close(peer)) {
        struct ucred who;
        if (getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &who, &(socklen_t){sizeof who}) || who.uid != getuid()) continue;
        ssize_t length = recv(peer, message, sizeof message - 1, 0);
        if (length > 0) send(peer, &(char){serve(message, length)}, 1, MSG_NOSIGNAL);
    }
    return NULL;
}

static void allow_attach(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, ATTACH_SOCKET_FORMAT, getpid());
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    pthread_t thread;
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 1) ||
        pthread_create(&thread, NULL, listen_for_attach, (void *)(intptr_t)listener)) {
        perror("stand-in runtime: cannot wait for an attach");
        abort();
    }
}

static void start_once(void) {
    started_by = getpid();
    announce("hsa");
    const char *attach = getenv("ROCP_TOOL_ATTACH");
    if (attach && !strcmp(attach, "1")) allow_attach();
}

void runtime_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    if (started_by != getpid()) {
        fputs("stand-in runtime: a child cannot use a GPU that its parent opened before the fork\n", stderr);
        abort();
    }
}

struct code_object *runtime_load(const struct kernel *kernel, uint32_t gpu) {
    runtime_start();
    pthread_mutex_lock(&loading);
    struct code_object **place = &table.code_objects;
    while (*place && !((*place)->loaded && (*place)->kernel == kernel && (*place)->gpu == gpu)) place = &(*place)->next;
    if (!*place) {
        *place = calloc(1, sizeof **place);
        **place = (struct code_object){.kernel = kernel, .gpu = gpu, .loaded = true};
        if (table.load) table.load(*place);
    }
    pthread_mutex_unlock(&loading);
    return *place;
}

void runtime_unload_all(void) {
    runtime_synchronize();
    pthread_mutex_lock(&loading);
    for (struct code_object *code = table.code_objects; code; code = code->next) {
        if (code->loaded && table.unload) table.unload(code);
        code->loaded = false;
    }
    pthread_mutex_unlock(&loading);
}

static void call(enum api_call function, void (*body)(const void *), const void *argument) {
    if (table.calls.call) table.calls.call(function, body, argument);
    else body(argument);
}

struct batch {
    const struct packet *packets;
    size_t count;
};

static void submit(const void *argument) {
    const struct batch *batch = argument;
    if (table.submit) table.submit(batch->packets, batch->count);
}

static void launch(const void *batch) {
    call(((const struct batch *)batch)->count > 1 ? HIP_GRAPH_LAUNCH : HIP_LAUNCH_KERNEL, submit, batch);
}

static void start_and_copy(const void *copy) {
    runtime_start();
    if (table.copy) table.copy(copy);
}

static void synchronize(const void *) {
    if (table.submit) table.synchronize();
}

static void do_nothing(const void *) {}

void runtime_submit(const struct packet *packets, size_t count) { launch(&(struct batch){packets, count}); }

void runtime_all_reduce(const struct packet *packets, size_t count) {
    call(NCCL_ALL_REDUCE, launch, &(struct batch){packets, count});
}

void runtime_copy(const struct copy *copy) { call(HIP_MEMCPY, start_and_copy, copy); }

void runtime_get_device(void) { call(HIP_GET_DEVICE, do_nothing, NULL); }

void runtime_synchronize(void) { call(HIP_DEVICE_SYNCHRONIZE, synchronize, NULL); }
