// hipcalls STEPS LAUNCHES: a training loop that says when it called what, for a trace to be held against.
// Each step, in the range "step", copies to the GPU, launches gemm LAUNCHES times, launches saxpy from another thread,
// reduces with the kernel `copy`, copies back and waits.
#include <rocprofiler-sdk-roctx/roctx.h>
#include <unistd.h>

#include <ctime>
#include <thread>

#include "collectives.hpp"

namespace {

// Large, since HIP makes small copies with kernels of its own.
constexpr size_t BYTES_IN = 8 << 20, BYTES_OUT = 4 << 20;

long long now_ns() {
    timespec time;
    clock_gettime(CLOCK_BOOTTIME, &time);
    return time.tv_sec * 1'000'000'000LL + time.tv_nsec;
}

template <class Call> void logged(const char *function, Call call) {
    long long before_ns = now_ns();
    call();
    std::printf("called %s %d %lld %lld\n", function, gettid(), before_ns, now_ns());
}

#define LOGGED(function, ...) logged(#function, [&] { CHECK(function(__VA_ARGS__)); })

void launch_logged(hipFunction_t kernel, void *numbers, hipStream_t stream) {
    logged("hipModuleLaunchKernel", [&] { launch(kernel, numbers, stream); });
}

}  // namespace

int main(int count, char **words) {
    if (count != 3) {
        std::fputs("usage: hipcalls STEPS LAUNCHES\n", stderr);
        return EXIT_FAILURE;
    }
    int steps = std::stoi(words[1]), launches = std::stoi(words[2]);
    // Whole lines, since a profiler writes to the same file.
    std::setvbuf(stdout, nullptr, _IOLBF, 0);

    hipModule_t module = load_kernels();
    hipFunction_t gemm = find_kernel(module, "gemm"), saxpy = find_kernel(module, "saxpy");
    hipFunction_t reduction = find_kernel(module, "copy");
    void *numbers, *on_host;
    hipStream_t stream;
    LOGGED(hipMalloc, &numbers, BYTES_IN);
    LOGGED(hipHostMalloc, &on_host, BYTES_IN, hipHostMallocDefault);
    LOGGED(hipStreamCreate, &stream);

    for (int step = 0; step < steps; step++) {
        roctxRangePushA("step");
        LOGGED(hipMemcpyAsync, numbers, on_host, BYTES_IN, hipMemcpyHostToDevice, stream);
        for (int done = 0; done < launches; done++) launch_logged(gemm, numbers, stream);
        std::thread(launch_logged, saxpy, numbers, stream).join();
        logged("ncclAllReduce", [&] { all_reduce(reduction, numbers, stream); });
        LOGGED(hipMemcpyAsync, on_host, numbers, BYTES_OUT, hipMemcpyDeviceToHost, stream);
        LOGGED(hipStreamSynchronize, stream);
        CHECK(hipGetLastError());
        roctxRangePop();
    }
}
