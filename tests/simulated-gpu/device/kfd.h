// The ioctls of /dev/kfd that are simulated. A struct ends with the last field that is used here.
#pragma once

#include <stdint.h>

enum { KFD_IOCTL_TYPE = 'K', KFD_MAJOR_VERSION = 1, KFD_MINOR_VERSION = 18 };

enum kfd_ioctl {
    GET_VERSION = 0x01,
    CREATE_QUEUE = 0x02,
    DESTROY_QUEUE = 0x03,
    SET_MEMORY_POLICY = 0x04,
    GET_CLOCK_COUNTERS = 0x05,
    UPDATE_QUEUE = 0x07,
    CREATE_EVENT = 0x08,
    DESTROY_EVENT = 0x09,
    SET_EVENT = 0x0a,
    RESET_EVENT = 0x0b,
    WAIT_EVENTS = 0x0c,
    SET_SCRATCH_ADDRESS = 0x11,
    GET_TILE_CONFIG = 0x12,
    SET_TRAP_HANDLER = 0x13,
    GET_APERTURES = 0x14,
    ACQUIRE_VM = 0x15,
    ALLOCATE_MEMORY = 0x16,
    FREE_MEMORY = 0x17,
    MAP_MEMORY = 0x18,
    UNMAP_MEMORY = 0x19,
    SET_CU_MASK = 0x1a,
    SET_XNACK_MODE = 0x21,
    GET_AVAILABLE_MEMORY = 0x23,
    ENABLE_RUNTIME = 0x25,
    CONTROL_SAMPLING = 0x85,
};

struct version_args {
    uint32_t major, minor;
};

struct clock_args {
    uint64_t gpu_ticks, cpu_ticks, system_ticks, system_ticks_per_second;
};

struct runtime_args {
    uint64_t debugger_data;
    uint32_t mode, capabilities;
};

struct address_range {
    uint64_t first, last;
};

struct apertures {
    struct address_range lds, scratch, memory;
    uint32_t gpu_id;
};

struct apertures_args {
    struct apertures *gpus;
    uint32_t count;
};

enum { USER_POINTER_FLAG = 1 << 2 };

struct allocate_memory_args {
    uint64_t address, size, handle;
    uint64_t offset;  // for a user pointer, the address at which the host has the memory
    uint32_t gpu_id, flags;
};

struct free_memory_args {
    uint64_t handle;
};

struct map_memory_args {
    uint64_t handle, gpu_ids;
    uint32_t gpus, gpus_done;
};

enum { AQL_QUEUE = 2 };

struct create_queue_args {
    void *ring;
    uint64_t *write_index, *read_index;
    uint64_t doorbell_offset;
    uint32_t ring_bytes, gpu_id, type, percentage, priority, id;
};

enum { SIGNAL_EVENT = 0 };

struct create_event_args {
    uint64_t page_offset;
    uint32_t trigger_data, type, resets_itself, node_id, id, slot;
};

struct awaited_event {
    uint64_t last_age;  // of a signal event, or 0
    uint64_t exception_data[3], extension;
    uint32_t id;
};

enum { WAIT_COMPLETE, WAIT_TIMED_OUT };

struct wait_events_args {
    struct awaited_event *events;
    uint32_t count, waits_for_all, timeout_ms, result;
};

struct trap_handler_args {
    uint64_t code, memory;
    uint32_t gpu_id;
};

enum sampling_operation { QUERY_SAMPLING, CREATE_SAMPLING, DESTROY_SAMPLING, START_SAMPLING, STOP_SAMPLING };
enum sampling_method { HOST_TRAP = 1, STOCHASTIC };
enum sampling_unit { MICROSECONDS, CYCLES };
enum { POWERS_OF_TWO_FLAG = 1 };

struct sampling_offer {
    uint64_t interval, shortest, longest, flags;
    uint32_t method, unit;
};

struct sampling_args {
    struct sampling_offer *offers;
    uint32_t count, operation, gpu_id, trace_id, flags, version;
};
