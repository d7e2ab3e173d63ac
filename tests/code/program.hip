// A source file of a HIP program, with just what clang needs of HIP's headers. The check defines NAME and TAKES.

struct dim3 {
    unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);

extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void NAME() { asm volatile("" ::: TAKES); }
