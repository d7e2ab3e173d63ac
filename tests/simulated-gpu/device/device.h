// A library to preload. It takes the place of the amdkfd driver, libdrm_amdgpu and the GPUs, beneath an unchanged ROCm.
// Each process has GPUs of its own. docs/internals/simulated-gpu.md says what they do.
#pragma once
#define _GNU_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "aql.h"
#include "kfd.h"

#define EXPORTED __attribute__((visibility("default")))
#define COUNT(array) (sizeof(array) / sizeof *(array))

// The C library's function of that name, which this library hides.
#define NEXT(function) ((__typeof__(&function))next_function(#function, ({ static void *found; &found; })))

static inline void *next_function(const char *name, void **found) {
    if (!*found) *found = dlsym(RTLD_NEXT, name);
    return *found;
}

static inline uint32_t bits(uint32_t word, unsigned lowest, unsigned count) {
    return word >> lowest & ((1u << count) - 1);
}

enum { WAVE_SIZE = 64, NS_PER_TICK = 10, NS_PER_SECOND = 1000000000 };

struct gpu {
    unsigned index;  // its place among the machine's GPUs
    unsigned target;  // 90402 for gfx942
    unsigned xccs;
    unsigned engines_per_xcc;
    struct counters *counters;
    struct thread_trace *thread_trace;
    uint64_t trap_memory;  // the address of ROCr's table of sample buffers
    enum sampling_method sampling_method;
    bool is_sampling;
};

struct queue {
    struct gpu *gpu;  // null while this place is free
    unsigned doorbell;
    union packet *ring;
    uint64_t capacity;
    uint64_t *read_index;
    uint64_t *write_index;
    bool is_running_kernel;
    struct signal *kernel_signal;
    uint64_t kernel_start_ns, kernel_end_ns;
};

// One of the application's kernels, as the GPU ran it.
struct kernel_run {
    uint64_t serial;  // counts the kernels of the process, from 1
    uint64_t waves;
    uint64_t start_ns, duration_ns;
    unsigned samples;
    unsigned traced_waves;  // those whose instructions a thread trace has
};

// The instance of a block whose counter is read.
struct position {
    unsigned xcc, engine, instance;
};

// settings.c
struct settings {
    const char *machine;  // the folder that holds the machine's /sys and /dev, or null
    const char *journal;  // or null
    unsigned ns_per_wave;
    unsigned preempt_one_in;  // 0 for never
};
const struct settings *settings(void);
uint64_t now_ns(void);
_Noreturn void not_simulated(const char *what, unsigned number);

// paths.c
bool is_device_file(int descriptor);

// topology.c
unsigned gpu_count(void);
uint32_t gpu_id_at(unsigned index);
struct gpu *gpu_with_id(uint32_t id);

// driver.c. A function that answers an ioctl returns 0 or an errno.
void driver_opened(void);

// memory.c
int allocate_memory(struct allocate_memory_args *args);
int free_memory(const struct free_memory_args *args);
void *host_address(uint64_t gpu_address);
void forget_memory(void);

// events.c
int create_event(struct create_event_args *args);
int destroy_event(uint32_t id);
int set_event(uint32_t id);
int reset_event(uint32_t id);
int wait_for_events(struct wait_events_args *args);
void raise_interrupt(uint32_t event_id);
void forget_events(void);

// queues.c. The lock guards every `struct queue` and `struct gpu`.
extern pthread_mutex_t hardware_lock;
int create_queue(struct create_queue_args *args);
int destroy_queue(uint32_t id);
void forget_queues(void);

// packets.c
bool advance_queue(struct queue *queue);

// copies.c
bool run_if_copy_kernel(const struct dispatch_packet *packet, uint64_t *bytes_written);

// pm4.c
void run_commands(struct gpu *gpu, const uint32_t *words, size_t count);

// counters.c
struct counters *new_counters(void);
void write_register(struct gpu *gpu, unsigned xcc, uint32_t address, uint32_t value);
uint32_t read_register(struct gpu *gpu, unsigned xcc, uint32_t address);
void count_kernel(struct gpu *gpu, const struct kernel_run *run);
void finish_reading(struct gpu *gpu);

// samples.c
int set_trap_handler(const struct trap_handler_args *args);
int control_sampling(struct sampling_args *args);
unsigned sample_kernel(const struct queue *queue, uint64_t packet_index, const struct dispatch_packet *packet);

// thread_traces.c
struct thread_trace *new_thread_trace(void);
void write_trace_register(struct gpu *gpu, struct position at, uint32_t address, uint32_t value);
bool read_if_trace_register(struct gpu *gpu, struct position at, uint32_t address, uint32_t *value);
unsigned trace_kernel(struct gpu *gpu, const struct dispatch_packet *packet, uint64_t waves, unsigned waves_in_group);

// journal.c
struct counter_name {
    const char *block;
    unsigned slot, event;
    bool is_accumulated;
};
void journal_kernel(const struct gpu *gpu, const struct kernel_run *run);
void journal_copy(uint64_t bytes, uint64_t start_ns, uint64_t duration_ns);
void journal_value(struct counter_name counter, uint64_t value);
void journal_reading(uint64_t last_kernel, uint64_t kernels);
void journal_refusal(unsigned ioctl_number);

// preemption.c
void mark_as_signal_thread(void);
