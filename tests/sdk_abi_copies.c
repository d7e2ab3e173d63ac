// Prints sdk_abi_copies.csv from the SDK's headers: the layout of a traced copy, which the main table lacks.
#include <rocprofiler-sdk/callback_tracing.h>
#include <stddef.h>
#include <stdio.h>

#define DATA "rocprofiler_callback_tracing_memory_copy_data_t"
typedef rocprofiler_callback_tracing_memory_copy_data_t data;

#define FIELD(name) printf("field," DATA "," #name ",%zu,%zu,\n", offsetof(data, name), sizeof(((data *)0)->name))
#define CONSTANT(name) printf("enum,rocprofiler_memory_copy_operation_t," #name ",,%zu,%d\n", sizeof(name), name)

int main(void) {
    printf("kind,type,member,offset,size,value\nstruct," DATA ",,,%zu,\n", sizeof(data));
    FIELD(size);
    FIELD(start_timestamp);
    FIELD(end_timestamp);
    FIELD(dst_agent_id);
    FIELD(src_agent_id);
    FIELD(bytes);
    FIELD(dst_address);
    FIELD(src_address);
    CONSTANT(ROCPROFILER_MEMORY_COPY_HOST_TO_HOST);
    CONSTANT(ROCPROFILER_MEMORY_COPY_HOST_TO_DEVICE);
    CONSTANT(ROCPROFILER_MEMORY_COPY_DEVICE_TO_HOST);
    CONSTANT(ROCPROFILER_MEMORY_COPY_DEVICE_TO_DEVICE);
}
