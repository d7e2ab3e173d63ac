// The calls of libdrm that ROCr and the SDK make. A render node is a file that holds the GPU's product name.
#include "device.h"

#include <fcntl.h>
#include <limits.h>

enum { DRM_MAJOR_VERSION = 3, DRM_MINOR_VERSION = 60, GFX9_FAMILY = 141, NS_PER_MS = 1000000 };

struct drm_device {
    int descriptor;
    char product_name[64];
};

// libdrm's `amdgpu_gpu_info`.
struct drm_gpu_info {
    uint32_t chip[3];
    uint32_t family;
    uint64_t flags_and_clocks[3];
    uint32_t geometry[8];
    uint32_t tick_khz;
    uint32_t rest[85];
};

EXPORTED int drmOpenRender(int minor) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/dev/dri/renderD%d", minor);
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    return descriptor < 0 ? -errno : descriptor;
}

EXPORTED int drmClose(int descriptor) {
    return close(descriptor);
}

EXPORTED int amdgpu_device_initialize(int descriptor, uint32_t *major, uint32_t *minor, struct drm_device **result) {
    struct drm_device read = {0};
    if (pread(descriptor, read.product_name, sizeof read.product_name - 1, 0) < 0) return -errno;
    read.descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    *major = DRM_MAJOR_VERSION;
    *minor = DRM_MINOR_VERSION;
    *result = malloc(sizeof read);
    **result = read;
    return 0;
}

EXPORTED int amdgpu_device_deinitialize(struct drm_device *device) {
    close(device->descriptor);
    free(device);
    return 0;
}

EXPORTED int amdgpu_device_get_fd(const struct drm_device *device) {
    return device->descriptor;
}

EXPORTED const char *amdgpu_get_marketing_name(const struct drm_device *device) {
    return device->product_name;
}

EXPORTED int amdgpu_query_gpu_info(const struct drm_device *device, struct drm_gpu_info *info) {
    (void)device;
    *info = (struct drm_gpu_info){.family = GFX9_FAMILY, .tick_khz = NS_PER_MS / NS_PER_TICK};
    return 0;
}
