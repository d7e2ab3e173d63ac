// The stand-in for HIP and HSA: what the test application calls, and the table that the SDK intercepts.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { F16, F32, F64, VECTOR_TYPES };
enum { MATRIX_F16, MATRIX_BF16, MATRIX_F32, MATRIX_F64, MATRIX_I8, MATRIX_F8, MATRIX_F6F4, MATRIX_TYPES };

// What one wave of a kernel does. docs/internals/stand-in.md has the table, and how each counter follows from it.
struct cost {
    uint32_t ns;
    uint32_t add[VECTOR_TYPES], mul[VECTOR_TYPES], fma[VECTOR_TYPES], trans[VECTOR_TYPES], int32, int64;
    uint32_t matrix[MATRIX_TYPES];
    uint32_t lds_bytes, l1_bytes, l2_read_bytes, l2_write_bytes, hbm_read_bytes, hbm_write_bytes;
    uint32_t l2_miss_percent;
};

// An instruction, and the samples that it gets in one launch.
struct spot {
    uint32_t offset, count;
    uint8_t stall, type, lanes;  // the SDK's reason, or 0 if they issue; the SDK's instruction type
};

// A code object in a file.
enum { MAX_SPOTS = 64 };
struct code_file {
    const char *path;
    long offset, size;  // a size of 0 takes the rest
    bool in_memory;     // read into memory, which is wiped once it is loaded
    struct spot spots[MAX_SPOTS + 1];
};

struct kernel {
    const char *name, *symbol, *demangled;
    uint32_t workgroup, lds_bytes, scratch_bytes, sgprs, arch_vgprs, accum_vgprs;
    struct cost cost;
    const struct code_file *module;  // null for a built-in kernel
};

// Each holds one kernel, for one GPU.
struct code_object {
    const struct kernel *kernel;
    uint32_t gpu;  // among the visible ones
    bool loaded;
    uint64_t id, kernel_id;  // the SDK's
    uint64_t load_base;
    void *image;  // null if it is loaded from a file
    size_t image_size;
    struct code_object *next;
};

struct packet {
    struct code_object *code;
    uint32_t grid, work;
    int32_t hot_channel;  // takes all the L2 traffic, unless negative
    bool needs_concurrency;
};

// Each end is a visible GPU, or the host.
enum { HOST = -1 };
struct copy {
    int32_t from, to;
    uint64_t bytes;
};

enum api_call { HIP_DEVICE_SYNCHRONIZE, HIP_GET_DEVICE, HIP_GRAPH_LAUNCH, HIP_LAUNCH_KERNEL, HIP_MEMCPY, NCCL_ALL_REDUCE };
struct call_table {
    void (*_Atomic call)(enum api_call, void (*body)(const void *), const void *argument);
};

// Null until the SDK fills them. It starts as the real HsaApiTable does.
struct hsa_table {
    uint32_t version[4];
    void *core, *amd;
    void (*load)(struct code_object *);
    void (*unload)(struct code_object *);
    void (*_Atomic submit)(const struct packet *, size_t count);
    void (*synchronize)(void);
    void (*_Atomic copy)(const struct copy *);
    struct call_table calls;
    struct code_object *code_objects;
};

void runtime_start(void);
struct code_object *runtime_load(const struct kernel *kernel, uint32_t gpu);
void runtime_unload_all(void);
// As `hipLaunchKernel`, or for several packets `hipGraphLaunch`.
void runtime_submit(const struct packet *packets, size_t count);
// The same inside `ncclAllReduce`.
void runtime_all_reduce(const struct packet *packets, size_t count);
void runtime_copy(const struct copy *copy);
// As `hipGetDevice`. It does not open the GPU.
void runtime_get_device(void);
// Returns once the SDK has made every callback for the kernels so far.
void runtime_synchronize(void);

// The attach library's message: one of these bytes, then the variables, each ending in a zero.
enum { ATTACH = 'a', DETACH = 'd' };
#define ATTACH_SOCKET_FORMAT "rpc-stand-in-attach-%d"
