// hipsteps STEPS LAUNCHES [pause]: a HIP application whose host runs far ahead of the GPU, as a training loop's does.
// Each step launches gemm in the range "forward", and then saxpy in the range "backward". It waits only at the end.
// With `pause`, the profiler is paused around each "backward".
#include <hip/hip_runtime_api.h>
#include <rocprofiler-sdk-roctx/roctx.h>

#include <cstdio>
#include <cstdlib>

#include "kernels.hpp"

#define CHECK(call) check(call, #call)

namespace {

void check(hipError_t error, const char *call) {
    if (error == hipSuccess) return;
    std::fprintf(stderr, "hipsteps: %s: %s\n", call, hipGetErrorString(error));
    std::exit(EXIT_FAILURE);
}

// The runtime gives a name such as gfx942:sramecc+:xnack-.
std::string architecture() {
    hipDeviceProp_t properties;
    CHECK(hipGetDeviceProperties(&properties, 0));
    std::string name = properties.gcnArchName;
    return name.substr(0, name.find(':'));
}

void launch_in_range(const char *range, hipFunction_t kernel, int launches, void **arguments) {
    constexpr unsigned WORKGROUPS = DEFAULT_GRID / WORKGROUP_SIZE;
    roctxRangePushA(range);
    for (int launch = 0; launch < launches; launch++) {
        CHECK(hipModuleLaunchKernel(kernel, WORKGROUPS, 1, 1, WORKGROUP_SIZE, 1, 1, 0, nullptr, arguments, nullptr));
    }
    roctxRangePop();
}

}  // namespace

int main(int count, char **words) {
    if (count < 3) {
        std::fputs("usage: hipsteps STEPS LAUNCHES [pause]\n", stderr);
        return EXIT_FAILURE;
    }
    int steps = std::stoi(words[1]), launches = std::stoi(words[2]);
    bool pauses = count > 3 && std::string(words[3]) == "pause";

    hipModule_t module;
    hipFunction_t gemm, saxpy;
    CHECK(hipModuleLoad(&module, code_object_path(architecture()).c_str()));
    CHECK(hipModuleGetFunction(&gemm, module, KERNEL_SYMBOLS.at("gemm").c_str()));
    CHECK(hipModuleGetFunction(&saxpy, module, KERNEL_SYMBOLS.at("saxpy").c_str()));
    void *numbers;
    CHECK(hipMalloc(&numbers, DEFAULT_GRID * sizeof(float)));
    float factor = 2;
    void *arguments[] = {&numbers, &numbers, &factor};

    for (int step = 0; step < steps; step++) {
        launch_in_range("forward", gemm, launches, arguments);
        if (pauses) roctxProfilerPause(0);
        launch_in_range("backward", saxpy, launches, arguments);
        if (pauses) roctxProfilerResume(0);
    }
    CHECK(hipDeviceSynchronize());
}
