// An HSA application that takes its steps as arguments. docs/internals/simulated-gpu.md lists them.
#include <rocprofiler-sdk-roctx/roctx.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <functional>
#include <random>
#include <sstream>
#include <thread>

#include "gpu.hpp"
#include "kernels.hpp"

namespace {

using Steps = std::vector<std::string>;
using Step = Steps::const_iterator;

std::vector<std::thread> background_threads;
std::atomic<bool> have_steps_ended;
roctx_range_id_t started_range;

std::pair<std::string, std::string> split(const std::string &text, char separator) {
    size_t at = text.find(separator);
    return {text.substr(0, at), at == std::string::npos ? "" : text.substr(at + 1)};
}

// What follows the colon in a step such as `gemm:5,threads=3,sync`.
struct LaunchOptions {
    long times, gpu = 0, queue = 0, grid = DEFAULT_GRID, threads = 0, every = 0, sync = 0, background = 0;

    explicit LaunchOptions(const std::string &text) : times(std::stol(text)) {
        const std::map<std::string, long *> fields = {
            {"gpu", &gpu},     {"queue", &queue}, {"grid", &grid},         {"threads", &threads},
            {"every", &every}, {"sync", &sync},   {"background", &background},
        };
        std::istringstream options(split(text, ',').second);
        for (std::string option; std::getline(options, option, ',');) {
            auto [name, value] = split(option, '=');
            *fields.at(name) = value.empty() ? 1 : std::stol(value);
        }
    }
};

void launch_repeatedly(hsa_queue_t *queue, Kernel kernel, LaunchOptions options) {
    Launcher launcher(queue);
    std::minstd_rand random(queue->id + 1);
    std::uniform_int_distribution<long> pause_ms(options.every, 2 * options.every);
    for (long left = options.times; left > 0; left--) {
        if (have_steps_ended) left = 1;
        if (options.sync || left == 1) {
            launcher.launch_and_wait(kernel, options.grid);
        } else {
            launcher.launch(kernel, options.grid);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms(random)));
    }
}

void launch(const std::string &name, LaunchOptions options) {
    Gpu &gpu = Gpu::all().at(options.gpu);
    Kernel kernel = gpu.kernel(name);
    if (!options.threads) return launch_repeatedly(gpu.queue(options.queue), kernel, options);

    std::vector<std::thread> awaited;
    for (long thread = 0; thread < options.threads; thread++) {
        auto &threads = options.background ? background_threads : awaited;
        threads.emplace_back(launch_repeatedly, gpu.queue(options.queue + thread), kernel, options);
    }
    for (std::thread &thread : awaited) thread.join();
}

// The text is FROM,TO,BYTES. Each end is `host` or a GPU's index.
void send(const std::string &text) {
    auto end = [](const std::string &name) { return name == "host" ? nullptr : &Gpu::all().at(std::stoul(name)); };
    auto [from, rest] = split(text, ',');
    auto [to, bytes] = split(rest, ',');
    Gpu::send(end(from), end(to), std::stoul(bytes));
}

void unload_all() {
    for (Gpu &gpu : Gpu::all()) gpu.unload();
}

// The steps of the form NAME or NAME=VALUE.
const std::map<std::string, std::function<void(const std::string &)>> SIMPLE_STEPS = {
    {"push", [](auto &name) { roctxRangePushA(name.c_str()); }},
    {"pop", [](auto &) { roctxRangePop(); }},
    {"start", [](auto &name) { started_range = roctxRangeStartA(name.c_str()); }},
    {"stop", [](auto &) { roctxRangeStop(started_range); }},
    {"pause", [](auto &) { roctxProfilerPause(0); }},
    {"resume", [](auto &) { roctxProfilerResume(0); }},
    {"transfer", [](auto &bytes) { Gpu::all().at(0).transfer(std::stoul(bytes)); }},
    {"send", send},
    {"unload", [](auto &) { unload_all(); }},
    {"sleep", [](auto &ms) { std::this_thread::sleep_for(std::chrono::milliseconds(std::stol(ms))); }},
    {"exit", [](auto &code) { std::exit(std::stoi(code)); }},
    {"_exit", [](auto &) { _exit(0); }},
    {"kill", [](auto &) { std::raise(SIGKILL); }},
};

void run(Step first, Step last);

void run_in_child(Step first, Step last) {
    pid_t child = fork();
    if (child == 0) {
        run(first, last);
        std::exit(0);
    }
    int status;
    if (waitpid(child, &status, 0) != child || status != 0) throw std::runtime_error("the child failed");
}

void run(Step first, Step last) {
    for (Step step = first; step < last; step++) {
        auto [name, value] = split(*step, '=');
        if (name == "fork") {
            Step join = std::find(step, last, "join");
            run_in_child(step + 1, join);
            step = join;
        } else if (name == "loop") {
            Step end = std::find(step, last, "end");
            for (long left = std::stol(value); left > 0; left--) run(step + 1, end);
            step = end;
        } else if (SIMPLE_STEPS.count(name)) {
            SIMPLE_STEPS.at(name)(value);
        } else {
            auto [kernel, options] = split(*step, ':');
            if (!KERNEL_SYMBOLS.count(kernel)) throw std::invalid_argument("unknown step: " + *step);
            launch(kernel, LaunchOptions(options));
        }
    }
}

}  // namespace

int main(int count, char **arguments) {
    const Steps steps(arguments + 1, arguments + count);
    run(steps.begin(), steps.end());
    have_steps_ended = true;
    for (std::thread &thread : background_threads) thread.join();
}
