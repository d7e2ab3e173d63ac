#include "collectives.hpp"

#include <rocprofiler-register/rocprofiler-register.h>
#include <rocprofiler-sdk/rccl/details/api_trace.h>

constexpr uint32_t VERSION = ROCPROFILER_REGISTER_COMPUTE_VERSION_3(1, 0, 0);
ROCPROFILER_REGISTER_DEFINE_IMPORT(rccl, VERSION)

namespace {

// The kernel takes the place of the communicator, which nothing else looks into.
ncclResult_t launch_kernel(
    const void *, void *numbers, size_t, ncclDataType_t, ncclRedOp_t, ncclComm *kernel, hipStream_t stream
) {
    launch(reinterpret_cast<hipFunction_t>(kernel), numbers, stream);
    return ncclSuccess;
}

// The SDK replaces the functions in the table with its own, which call them.
const rcclApiFuncTable *registered_table() {
    static rcclApiFuncTable table;
    table.size = sizeof table;
    table.ncclAllReduce_fn = launch_kernel;
    void *tables[] = {&table};
    rocprofiler_register_library_indentifier_t id;
    rocprofiler_register_library_api_table("rccl", &ROCPROFILER_REGISTER_IMPORT_FUNC(rccl), VERSION, tables, 1, &id);
    return &table;
}

}  // namespace

void all_reduce(hipFunction_t kernel, void *numbers, hipStream_t stream) {
    static const rcclApiFuncTable *table = registered_table();
    auto communicator = reinterpret_cast<ncclComm *>(kernel);
    table->ncclAllReduce_fn(numbers, numbers, DEFAULT_GRID, ncclFloat, ncclSum, communicator, stream);
}
