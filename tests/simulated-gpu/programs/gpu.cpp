#include "gpu.hpp"

#include <fcntl.h>
#include <hsa/hsa_ext_amd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thread>

#include "kernels.hpp"

#define CHECK(call) check(call, #call)

namespace {

constexpr uint32_t QUEUE_PACKETS = 4096;
constexpr int FAILED = 99;

[[noreturn]] void fail(const std::string &message) {
    std::fprintf(stderr, "steps: %s\n", message.c_str());
    _exit(FAILED);
}

void check(hsa_status_t status, const std::string &call) {
    if (status != HSA_STATUS_SUCCESS) fail(call + " returned " + std::to_string(status));
}

template <hsa_device_type_t WANTED> std::vector<hsa_agent_t> agents() {
    auto add_if_wanted = [](hsa_agent_t agent, void *found) {
        hsa_device_type_t type;
        CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
        if (type == WANTED) static_cast<std::vector<hsa_agent_t> *>(found)->push_back(agent);
        return HSA_STATUS_SUCCESS;
    };
    std::vector<hsa_agent_t> found;
    CHECK(hsa_iterate_agents(add_if_wanted, &found));
    return found;
}

hsa_status_t take_first_pool(hsa_amd_memory_pool_t pool, void *first) {
    *static_cast<hsa_amd_memory_pool_t *>(first) = pool;
    return HSA_STATUS_INFO_BREAK;
}

void *allocate(hsa_agent_t agent, size_t bytes) {
    hsa_amd_memory_pool_t pool;
    hsa_amd_agent_iterate_memory_pools(agent, take_first_pool, &pool);
    void *memory;
    CHECK(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
    return memory;
}

void wait_for_zero(hsa_signal_t signal) {
    while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX, HSA_WAIT_STATE_BLOCKED) != 0) {}
}

}  // namespace

Launcher::Launcher(hsa_queue_t *queue) : queue(queue) {
    CHECK(hsa_signal_create(0, 0, nullptr, &finished));
}

Launcher::~Launcher() {
    CHECK(hsa_signal_destroy(finished));
}

void Launcher::launch(Kernel kernel, uint32_t grid) {
    submit(kernel, grid, hsa_signal_t{});
}

void Launcher::launch_and_wait(Kernel kernel, uint32_t grid) {
    hsa_signal_store_relaxed(finished, 1);
    submit(kernel, grid, finished);
    wait_for_zero(finished);
}

void Launcher::submit(Kernel kernel, uint32_t grid, hsa_signal_t completion) {
    static char arguments[4096];
    hsa_kernel_dispatch_packet_t packet{};
    packet.header = HSA_PACKET_TYPE_INVALID;
    packet.setup = 1 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS;
    packet.workgroup_size_x = WORKGROUP_SIZE;
    packet.grid_size_x = grid;
    packet.workgroup_size_y = packet.workgroup_size_z = packet.grid_size_y = packet.grid_size_z = 1;
    packet.group_segment_size = kernel.lds_bytes;
    packet.kernel_object = kernel.descriptor;
    packet.kernarg_address = arguments;
    packet.completion_signal = completion;

    uint64_t index = hsa_queue_add_write_index_screlease(queue, 1);
    while (index - hsa_queue_load_read_index_scacquire(queue) >= queue->size) std::this_thread::yield();
    auto *slot = static_cast<hsa_kernel_dispatch_packet_t *>(queue->base_address) + index % queue->size;
    *slot = packet;
    uint16_t header = HSA_PACKET_TYPE_KERNEL_DISPATCH | 1 << HSA_PACKET_HEADER_BARRIER;
    __atomic_store_n(&slot->header, header, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, index);
}

std::vector<Gpu> &Gpu::all() {
    static std::vector<Gpu> gpus;
    if (gpus.empty()) {
        CHECK(hsa_init());
        for (hsa_agent_t agent : agents<HSA_DEVICE_TYPE_GPU>()) gpus.push_back(Gpu(agent));
    }
    return gpus;
}

void Gpu::load() {
    char architecture[64];
    CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_NAME, architecture));
    std::string path = code_object_path(architecture);
    int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) fail(path + ": " + std::strerror(errno));

    hsa_code_object_reader_t reader;
    CHECK(hsa_code_object_reader_create_from_file(file, &reader));
    CHECK(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr, &executable));
    CHECK(hsa_executable_load_agent_code_object(executable, agent, reader, nullptr, nullptr));
    CHECK(hsa_executable_freeze(executable, nullptr));
}

void Gpu::unload() {
    if (executable.handle) CHECK(hsa_executable_destroy(executable));
    executable = {};
}

Kernel Gpu::kernel(const std::string &name) {
    if (!executable.handle) load();
    hsa_executable_symbol_t symbol;
    CHECK(hsa_executable_get_symbol_by_name(executable, (KERNEL_SYMBOLS.at(name) + ".kd").c_str(), &agent, &symbol));
    uint64_t descriptor;
    uint32_t lds_bytes;
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &descriptor));
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, &lds_bytes));
    return {descriptor, lds_bytes};
}

hsa_queue_t *Gpu::queue(size_t index) {
    constexpr uint32_t UNKNOWN = UINT32_MAX;  // how much scratch and LDS the kernels will need
    hsa_queue_t *&queue = queues[index];
    if (queue) return queue;
    CHECK(hsa_queue_create(agent, QUEUE_PACKETS, HSA_QUEUE_TYPE_MULTI, nullptr, nullptr, UNKNOWN, UNKNOWN, &queue));
    return queue;
}

void Gpu::transfer(size_t bytes) {
    constexpr uint8_t FILL_BYTE = 0xa5;
    constexpr uint32_t FILL_WORD = FILL_BYTE * 0x01010101u;
    constexpr size_t PATTERN_PERIOD = 251;  // a prime, so that a shifted copy differs

    size_t words = bytes / sizeof FILL_WORD + 2;
    std::vector<uint8_t> sent(bytes), received(words * sizeof FILL_WORD);
    for (size_t i = 0; i < bytes; i++) sent[i] = i % PATTERN_PERIOD;
    void *memory = allocate(agent, received.size());

    for (size_t offset : {0, 1}) {
        CHECK(hsa_amd_memory_fill(memory, FILL_WORD, words));
        CHECK(hsa_memory_copy(static_cast<uint8_t *>(memory) + offset, sent.data(), bytes));
        CHECK(hsa_memory_copy(received.data(), memory, received.size()));
        std::vector<uint8_t> expected(received.size(), FILL_BYTE);
        std::copy(sent.begin(), sent.end(), expected.begin() + offset);
        if (received != expected) fail("the bytes that came back from the GPU are not those that were sent");
    }
    CHECK(hsa_amd_memory_pool_free(memory));
}

void Gpu::send(const Gpu *from, const Gpu *to, size_t bytes) {
    hsa_agent_t host = agents<HSA_DEVICE_TYPE_CPU>().at(0);
    hsa_agent_t sender = from ? from->agent : host, receiver = to ? to->agent : host;
    void *source = allocate(sender, bytes), *destination = allocate(receiver, bytes);
    // The SDK moves the times of a copy that starts before this call has returned, so the copy waits for that.
    hsa_signal_t held, finished;
    CHECK(hsa_signal_create(1, 0, nullptr, &held));
    CHECK(hsa_signal_create(1, 0, nullptr, &finished));
    CHECK(hsa_amd_memory_async_copy(destination, receiver, source, sender, bytes, 1, &held, finished));
    hsa_signal_store_screlease(held, 0);
    wait_for_zero(finished);
    for (hsa_signal_t signal : {held, finished}) CHECK(hsa_signal_destroy(signal));
    for (void *memory : {source, destination}) CHECK(hsa_amd_memory_pool_free(memory));
}
