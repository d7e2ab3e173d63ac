// hipsteps STEPS LAUNCHES [pause|graph]: a HIP application whose host runs far ahead of the GPU, as in training.
// Each step launches gemm in the range "forward", and then saxpy in the range "backward". It waits only at the end.
// With `pause`, the profiler is paused around each "backward". With `graph`, a step replays a graph of the gemms.
#include <rocprofiler-sdk-roctx/roctx.h>

#include "hip.hpp"

namespace {

void launch_in_range(const char *range, hipFunction_t kernel, int launches, void *numbers) {
    roctxRangePushA(range);
    for (int done = 0; done < launches; done++) launch(kernel, numbers, nullptr);
    roctxRangePop();
}

hipGraphExec_t capture(hipFunction_t kernel, int launches, void *numbers) {
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t executable;
    CHECK(hipStreamCreate(&stream));
    CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    for (int done = 0; done < launches; done++) launch(kernel, numbers, stream);
    CHECK(hipStreamEndCapture(stream, &graph));
    CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    return executable;
}

}  // namespace

int main(int count, char **words) {
    if (count < 3) {
        std::fputs("usage: hipsteps STEPS LAUNCHES [pause|graph]\n", stderr);
        return EXIT_FAILURE;
    }
    int steps = std::stoi(words[1]), launches = std::stoi(words[2]);
    std::string mode = count > 3 ? words[3] : "";
    bool pauses = mode == "pause";

    hipModule_t module = load_kernels();
    hipFunction_t gemm = find_kernel(module, "gemm"), saxpy = find_kernel(module, "saxpy");
    void *numbers;
    CHECK(hipMalloc(&numbers, DEFAULT_GRID * sizeof(float)));
    hipGraphExec_t graph = mode == "graph" ? capture(gemm, launches, numbers) : nullptr;

    for (int step = 0; step < steps; step++) {
        if (graph) {
            CHECK(hipGraphLaunch(graph, nullptr));
        } else {
            launch_in_range("forward", gemm, launches, numbers);
        }
        if (pauses) roctxProfilerPause(0);
        launch_in_range("backward", saxpy, launches, numbers);
        if (pauses) roctxProfilerResume(0);
    }
    CHECK(hipDeviceSynchronize());
}
