// The kernels of kernels.hip, as an application uses them through HIP. Any failure ends the process.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstdlib>

#include "kernels.hpp"

#define CHECK(call) check(call, #call)

inline void check(hipError_t error, const char *call) {
    if (error == hipSuccess) return;
    std::fprintf(stderr, "%s: %s\n", call, hipGetErrorString(error));
    std::exit(EXIT_FAILURE);
}

inline hipModule_t load_kernels() {
    hipDeviceProp_t properties;
    CHECK(hipGetDeviceProperties(&properties, 0));
    std::string target = properties.gcnArchName;  // such as gfx942:sramecc+:xnack-
    hipModule_t module;
    CHECK(hipModuleLoad(&module, code_object_path(target.substr(0, target.find(':'))).c_str()));
    return module;
}

inline hipFunction_t find_kernel(hipModule_t module, const std::string &name) {
    hipFunction_t kernel;
    CHECK(hipModuleGetFunction(&kernel, module, KERNEL_SYMBOLS.at(name).c_str()));
    return kernel;
}

inline void launch(hipFunction_t kernel, void *numbers, hipStream_t stream) {
    constexpr unsigned WORKGROUPS = DEFAULT_GRID / WORKGROUP_SIZE;
    float factor = 2;
    void *arguments[] = {&numbers, &numbers, &factor};
    CHECK(hipModuleLaunchKernel(kernel, WORKGROUPS, 1, 1, WORKGROUP_SIZE, 1, 1, 0, stream, arguments, nullptr));
}
