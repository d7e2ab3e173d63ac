// Stands in for the SDK's own tool, which rocprofv3 loads: it writes that release's CSV files, all at exit.
#include <regex.h>
#include <sys/stat.h>

#include "../sdk/sdk.h"

struct table {
    char *text;
    size_t size;
    FILE *rows;
};

static struct table trace_table, counter_table, agent_table, marker_table, hip_table, rccl_table, copy_table;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rocprofiler_context_id_t tracing, counting;
static rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t symbols[1 << 16];
static uint64_t launches[1 << 16];
static rocprofiler_counter_config_id_t configs[32];
static pid_t owner;

#define SINCE(release, text) (installation()->rocm >= (release) ? (text) : "")

static const char *kernel_name(uint64_t id) {
    static _Thread_local char name[256];
    const struct kernel *kernel = kernel_by_id(id);
    if (!kernel) return "";
    if (!getenv("ROCPROF_MANGLED_KERNELS")) return kernel->demangled;
    snprintf(name, sizeof name, "%s.kd", kernel->symbol);
    return name;
}

static void print_agent(FILE *rows, rocprofiler_agent_id_t id) {
    const rocprofiler_agent_v0_t *agent = &gpu_by_handle(id)->agent;
    const char *index = getenv("ROCPROF_AGENT_INDEX");
    if (index && !strcmp(index, "type-relative")) fprintf(rows, "\"GPU %d\",", agent->logical_node_type_id);
    else fprintf(rows, installation()->rocm >= 700 ? "\"Agent %d\"," : "%d,", agent->logical_node_id);
}

static void print_registers(FILE *rows, uint64_t kernel_id) {
    fprintf(rows, "%u,", symbols[kernel_id].arch_vgpr_count);
    fprintf(rows, SINCE(700, "%u,"), symbols[kernel_id].accum_vgpr_count);
    fprintf(rows, "%u,", symbols[kernel_id].sgpr_count);
}

static void on_symbol(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *, void *) {
    const typeof(*symbols) *symbol = record.payload;
    if (record.operation != ROCPROFILER_CODE_OBJECT_LOAD) symbols[symbol->kernel_id] = *symbol;
}

static void write_dispatch(rocprofiler_callback_tracing_record_t record) {
    const rocprofiler_callback_tracing_kernel_dispatch_data_t *data = record.payload;
    const rocprofiler_kernel_dispatch_info_t *info = &data->dispatch_info;
    FILE *rows = trace_table.rows;
    pthread_mutex_lock(&lock);
    time_thread_trace(info->dispatch_id, data->end_timestamp - data->start_timestamp);
    fputs("\"KERNEL_DISPATCH\",", rows);
    print_agent(rows, info->agent_id);
    fprintf(rows, "%lu,%s", info->queue_id.handle, SINCE(700, "0,"));
    fprintf(rows, SINCE(603, "%lu,%lu,"), record.thread_id, info->dispatch_id);
    fprintf(rows, "%lu,\"%s\",%lu,%lu,%lu,", info->kernel_id, kernel_name(info->kernel_id),
            record.correlation_id.internal, data->start_timestamp, data->end_timestamp);
    if (installation()->rocm >= 700) {
        fprintf(rows, "%u,%u,", info->group_segment_size, info->private_segment_size);
        print_registers(rows, info->kernel_id);
    } else {
        fprintf(rows, "%u,%u,", info->private_segment_size, info->group_segment_size);
    }
    fprintf(rows, "%u,1,1,%u,1,1\n", info->workgroup_size.x, info->grid_size.x);
    pthread_mutex_unlock(&lock);
}

static bool matches(const char *variable, const char *name, bool otherwise) {
    regex_t pattern;
    if (!getenv(variable)) return otherwise;
    if (regcomp(&pattern, getenv(variable), REG_EXTENDED | REG_NOSUB)) violation("bad regular expression %s", getenv(variable));
    bool found = !regexec(&pattern, name, 0, NULL, 0);
    regfree(&pattern);
    return found;
}

static bool in_range(uint64_t launch) {
    const char *at = getenv("ROCPROF_KERNEL_FILTER_RANGE");
    if (!at) return !getenv("ROCPROF_ADVANCED_THREAD_TRACE") || launch == 1;
    for (char *end; *(at += strspn(at, "[], ")); at = end) {
        uint64_t first = strtoul(at, &end, 10), last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        if (end == at || !strchr("[], ", *end)) violation("expected integer in the range %s", at);
        if (last - first > 100000000) violation("out of memory: rocprofv3 lists every number of a range");
        if (first <= launch && launch <= last) return true;
    }
    return false;
}

// Like the real tool, it aborts on a counter that it does not know, or from ROCm 6.4 goes on without it.
static rocprofiler_counter_config_id_t make_config(const struct gpu *gpu) {
    static rocprofiler_counter_id_t ids[4096];
    size_t count = 0;
    char *list = strdup(getenv("ROCPROF_COUNTERS")), *rest;
    for (char *name = strtok_r(list, " ,\t", &rest); name && count < LENGTH(ids); name = strtok_r(NULL, " ,\t", &rest)) {
        const struct counter *counter = counter_named(gpu->agent.name, name);
        if (counter) ids[count++] = counter_id(counter);
        else if (installation()->rocm < 604) violation("rocprofv3 is unable to find the counter %s", name);
        else fprintf(stderr, "W rocprofv3: Unable to find counter %s for agent %u\n", name, gpu->agent.node_id);
    }
    free(list);
    rocprofiler_counter_config_id_t config = {0};
    if (count && rocprofiler_create_counter_config(gpu->agent.id, ids, count, &config) != OK) {
        violation("rocprofv3 could not construct a profile: the counters do not fit one pass");
    }
    return config;
}

// It counts launches by kernel id, so each GPU and each load of a name has its own.
static bool takes_turn(uint64_t kernel_id) {
    const char *name = kernel_name(kernel_id);
    return matches("ROCPROF_KERNEL_FILTER_INCLUDE_REGEX", name, true) &&
           !matches("ROCPROF_KERNEL_FILTER_EXCLUDE_REGEX", name, false) && in_range(++launches[kernel_id]);
}

static void on_trace(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *, void *) {
    const rocprofiler_callback_tracing_kernel_dispatch_data_t *data = record.payload;
    if (record.operation == ROCPROFILER_KERNEL_DISPATCH_COMPLETE) return write_dispatch(record);
    if (record.phase != ROCPROFILER_CALLBACK_PHASE_ENTER || !getenv("ROCPROF_ADVANCED_THREAD_TRACE")) return;
    pthread_mutex_lock(&lock);
    if (takes_turn(data->dispatch_info.kernel_id)) add_thread_trace(&data->dispatch_info);
    pthread_mutex_unlock(&lock);
}

static void on_dispatch(rocprofiler_dispatch_counting_service_data_t data, rocprofiler_counter_config_id_t *config,
                        rocprofiler_user_data_t *thread, void *) {
    const struct gpu *gpu = gpu_by_handle(data.dispatch_info.agent_id);
    pthread_mutex_lock(&lock);
    if (takes_turn(data.dispatch_info.kernel_id)) {
        if (!configs[gpu->agent.node_id].handle) configs[gpu->agent.node_id] = make_config(gpu);
        *config = configs[gpu->agent.node_id];
        thread->value = gettid();
    }
    pthread_mutex_unlock(&lock);
}

static void on_records(rocprofiler_dispatch_counting_service_data_t data, rocprofiler_counter_record_t *records,
                       size_t count, rocprofiler_user_data_t thread, void *) {
    const rocprofiler_kernel_dispatch_info_t *info = &data.dispatch_info;
    FILE *rows = counter_table.rows;
    // Before ROCm 6.4 the records that its array cannot hold are dropped.
    size_t capacity = installation()->rocm < 603 ? 256 : installation()->rocm < 604 ? 512 : SIZE_MAX;
    if (count > capacity) count = capacity;
    pthread_mutex_lock(&lock);
    for (size_t first = 0, next; first < count; first = next) {
        rocprofiler_counter_id_t counter, other;
        rocprofiler_query_record_counter_id(records[first].id, &counter);
        double sum = 0;
        for (next = first; next < count; sum += records[next++].counter_value) {
            rocprofiler_query_record_counter_id(records[next].id, &other);
            if (other.handle != counter.handle) break;
        }
        fprintf(rows, "%lu,%lu,", data.correlation_id.internal, info->dispatch_id);
        print_agent(rows, info->agent_id);
        fprintf(rows, "%lu,%d,%lu,%u,", info->queue_id.handle, getpid(), thread.value, info->grid_size.x);
        fprintf(rows, SINCE(603, "%lu,"), info->kernel_id);
        fprintf(rows, "\"%s\",%u,%u,%u,", kernel_name(info->kernel_id), info->workgroup_size.x, info->group_segment_size,
                info->private_segment_size);
        print_registers(rows, info->kernel_id);
        fprintf(rows, sum < 1 ? "\"%s\",%.8e" : "\"%s\",%.6f", counter_by_id(counter)->name, sum);
        fprintf(rows, SINCE(604, ",%lu,%lu"), data.start_timestamp, data.end_timestamp);
        fputc('\n', rows);
    }
    pthread_mutex_unlock(&lock);
}

static rocprofiler_status_t list_agents(uint32_t, const void **agents, size_t count, void *) {
    for (size_t index = 0; index < count; index++) {
        const rocprofiler_agent_v0_t *it = agents[index];
        FILE *rows = agent_table.rows;
        fprintf(rows, "%u,%d,\"%s\",", it->node_id, it->logical_node_id, it->type == ROCPROFILER_AGENT_TYPE_GPU ? "GPU" : "CPU");
        const uint64_t numbers[] = {
            it->cpu_cores_count, it->simd_count, 0, 0, it->max_waves_per_simd, it->lds_size_in_kb, 0, 0,
            it->wave_front_size, it->num_xcc, it->cu_count, it->array_count, it->num_shader_banks,
            it->simd_arrays_per_engine, it->cu_per_simd_array, it->simd_per_cu, 0, it->gfx_target_version, it->vendor_id,
            it->device_id, it->location_id, it->domain, it->drm_render_minor, 0, 0, 0, 0, 0, it->max_engine_clk_fcompute,
            0, 0, 0, it->cu_per_engine, it->max_waves_per_cu, 0, it->workgroup_max_size, it->grid_max_size, 0, 0,
            it->gpu_id, 0, 0, 0, 0, 0, 0,
        };
        for (size_t column = 0; column < LENGTH(numbers); column++) fprintf(rows, "%lu,", numbers[column]);
        fprintf(rows, "\"%s\",\"%s\",\"%s\",\"%s\"\n", it->name, it->vendor_name, it->product_name, it->model_name);
    }
    return OK;
}

FILE *create_output(const char *name) {
    char path[8192] = "", host[256] = "";
    gethostname(host, sizeof host - 1);
    char *pattern, *end = path;
    if (asprintf(&pattern, "%s/%s", getenv("ROCPROF_OUTPUT_PATH"), name) < 0) abort();
    for (const char *at = pattern; *at && end < path + 4096;) {
        if (!strncmp(at, "%pid%", 5)) end += sprintf(end, "%d", getpid()), at += 5;
        else if (!strncmp(at, "%hostname%", 10)) end += sprintf(end, "%s", host), at += 10;
        else if (*at == '/') mkdir(path, 0777), *end++ = *at++;
        else *end++ = *at++;
    }
    free(pattern);
    FILE *file = fopen(path, "w");
    if (!file) violation("rocprofv3 cannot write %s", path);
    return file;
}

static FILE *create(const char *domain) {
    const char *stem = getenv("ROCPROF_OUTPUT_FILE_NAME");
    // As up to 6.2.2.
    if (!stem) stem = installation()->rocm < 603 ? "%pid%" : "%hostname%/%pid%";
    char name[4096];
    snprintf(name, sizeof name, "%s_%s.csv", stem, domain);
    return create_output(name);
}

// `header` is the columns, with spaces between them. A table without rows gets no file.
static void save(const char *domain, struct table *table, char *header) {
    fflush(table->rows);
    if (!table->size) return;
    FILE *file = create(domain);
    char *rest;
    for (char *column = strtok_r(header, " ", &rest); column; column = strtok_r(NULL, " ", &rest)) {
        fprintf(file, "%s\"%s\"", column == header ? "" : ",", column);
    }
    fprintf(file, "\n%s", table->text);
    fclose(file);
}

static void finalize(void *) {
    if (getpid() != owner && is_forked_from_hsa) return;
    char header[2048];
    snprintf(header, sizeof header,
             "Kind Agent_Id Queue_Id %s %s Kernel_Id Kernel_Name Correlation_Id Start_Timestamp End_Timestamp %s "
             "Workgroup_Size_X Workgroup_Size_Y Workgroup_Size_Z Grid_Size_X Grid_Size_Y Grid_Size_Z",
             SINCE(700, "Stream_Id"), SINCE(603, "Thread_Id Dispatch_Id"),
             installation()->rocm >= 700 ? "LDS_Block_Size Scratch_Size VGPR_Count Accum_VGPR_Count SGPR_Count"
                                         : "Private_Segment_Size Group_Segment_Size");
    save("kernel_trace", &trace_table, header);
    snprintf(header, sizeof header,
             "Correlation_Id Dispatch_Id Agent_Id Queue_Id Process_Id Thread_Id Grid_Size %s Kernel_Name Workgroup_Size "
             "LDS_Block_Size Scratch_Size VGPR_Count %s SGPR_Count Counter_Name Counter_Value %s",
             SINCE(603, "Kernel_Id"), SINCE(700, "Accum_VGPR_Count"), SINCE(604, "Start_Timestamp End_Timestamp"));
    save("counter_collection", &counter_table, header);
    const char *of_calls = "Domain Function Process_Id Thread_Id Correlation_Id Start_Timestamp End_Timestamp";
    save("marker_api_trace", &marker_table, strcpy(header, of_calls));
    save("hip_api_trace", &hip_table, strcpy(header, of_calls));
    save("rccl_api_trace", &rccl_table, strcpy(header, of_calls));
    snprintf(header, sizeof header,
             "Kind Direction %s Source_Agent_Id Destination_Agent_Id Correlation_Id Start_Timestamp End_Timestamp",
             SINCE(700, "Stream_Id"));
    save("memory_copy_trace", &copy_table, header);
    if (!trace_table.size && !counter_table.size) return;
    rocprofiler_query_available_agents(ROCPROFILER_AGENT_INFO_VERSION_0, list_agents, 296, NULL);
    strcpy(header,
           "Node_Id Logical_Node_Id Agent_Type Cpu_Cores_Count Simd_Count Cpu_Core_Id_Base Simd_Id_Base "
           "Max_Waves_Per_Simd Lds_Size_In_Kb Gds_Size_In_Kb Num_Gws Wave_Front_Size Num_Xcc Cu_Count Array_Count "
           "Num_Shader_Banks Simd_Arrays_Per_Engine Cu_Per_Simd_Array Simd_Per_Cu Max_Slots_Scratch_Cu "
           "Gfx_Target_Version Vendor_Id Device_Id Location_Id Domain Drm_Render_Minor Num_Sdma_Engines "
           "Num_Sdma_Xgmi_Engines Num_Sdma_Queues_Per_Engine Num_Cp_Queues Max_Engine_Clk_Ccompute "
           "Max_Engine_Clk_Fcompute Sdma_Fw_Version Fw_Version Capability Cu_Per_Engine Max_Waves_Per_Cu Family_Id "
           "Workgroup_Max_Size Grid_Max_Size Local_Mem_Size Hive_Id Gpu_Id Workgroup_Max_Dim_X Workgroup_Max_Dim_Y "
           "Workgroup_Max_Dim_Z Grid_Max_Dim_X Grid_Max_Dim_Y Grid_Max_Dim_Z Name Vendor_Name Product_Name Model_Name");
    save("agent_info", &agent_table, header);
    write_thread_traces();
}

static void on_hsa(uint32_t, uint64_t, uint64_t, void **, uint64_t, void *) { rocprofiler_start_context(counting); }

static int initialize(client_finalize_fn, void *) {
    struct table *tables[] = {&trace_table, &counter_table, &agent_table, &marker_table, &hip_table, &rccl_table, &copy_table};
    for (size_t index = 0; index < LENGTH(tables); index++) {
        tables[index]->rows = open_memstream(&tables[index]->text, &tables[index]->size);
    }
    owner = getpid();
    rocprofiler_create_context(&tracing);
    rocprofiler_context_id_t loads = {0};
    rocprofiler_create_context(&loads);
    rocprofiler_configure_callback_tracing_service(loads, ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT, NULL, 0, on_symbol, NULL);
    rocprofiler_start_context(loads);
    if (getenv("ROCPROF_KERNEL_TRACE")) {
        rocprofiler_configure_callback_tracing_service(tracing, ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH, NULL, 0, on_trace, NULL);
    }
    if (getenv("ROCPROF_COUNTERS")) {
        rocprofiler_create_context(&counting);
        rocprofiler_configure_callback_dispatch_counting_service(counting, on_dispatch, NULL, on_records, NULL);
        rocprofiler_at_intercept_table_registration(on_hsa, ROCPROFILER_HSA_TABLE, NULL);
    }
    trace_calls(hip_table.rows, rccl_table.rows, copy_table.rows, tracing);
    if (getenv("ROCPROF_MARKER_API_TRACE")) trace_markers(marker_table.rows, tracing, counting);
    return rocprofiler_start_context(tracing);
}

rocprofiler_tool_configure_result_t *csv_tool_configure(uint32_t, const char *, uint32_t, void *) {
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    const char *extra = getenv("ROCPROF_EXTRA_COUNTERS_CONTENTS");
    if (extra) rocprofiler_load_counter_definition(extra, strlen(extra), ROCPROFILER_COUNTER_FLAG_APPEND_DEFINITION);
    return &result;
}
