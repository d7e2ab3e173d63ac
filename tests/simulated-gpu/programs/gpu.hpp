// A GPU, as an application uses it through HSA. Any failure ends the process.
#pragma once

#include <hsa/hsa.h>

#include <map>
#include <string>
#include <vector>

struct Kernel {
    uint64_t descriptor;
    uint32_t lds_bytes;
};

// One thread's way into a queue, which other threads may use too.
class Launcher {
public:
    explicit Launcher(hsa_queue_t *queue);
    Launcher(const Launcher &) = delete;
    ~Launcher();

    void launch(Kernel kernel, uint32_t grid);
    void launch_and_wait(Kernel kernel, uint32_t grid);

private:
    void submit(Kernel kernel, uint32_t grid, hsa_signal_t completion);

    hsa_queue_t *queue;
    hsa_signal_t finished;
};

class Gpu {
public:
    // The first call starts the runtime.
    static std::vector<Gpu> &all();

    // These load the code object, and create the queue, when it is first needed.
    Kernel kernel(const std::string &name);
    hsa_queue_t *queue(size_t index);

    void unload();

    // Fills the GPU's memory, copies to it and back at odd and even addresses, and checks every byte.
    void transfer(size_t bytes);

    // An asynchronous copy, which is the kind that the SDK traces. Null stands for the host.
    static void send(const Gpu *from, const Gpu *to, size_t bytes);

private:
    explicit Gpu(hsa_agent_t agent) : agent(agent) {}
    void load();

    hsa_agent_t agent;
    hsa_executable_t executable{};
    std::map<size_t, hsa_queue_t *> queues;
};
