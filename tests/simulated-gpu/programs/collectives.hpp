// Stands in for RCCL, whose kernels could not run here. It offers its functions to profilers as RCCL does.
#pragma once

#include "hip.hpp"

// Is traced as ncclAllReduce. It launches the kernel through HIP.
void all_reduce(hipFunction_t kernel, void *numbers, hipStream_t stream);
