// Redirects the driver's files in /sys and /dev to the machine's folder.
#undef _FORTIFY_SOURCE  // which would define `open` in a header
#include "device.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/stat.h>

static const char *const driver_paths[] = {
    "/dev/kfd", "/dev/dri", "/sys/class/kfd", "/sys/class/drm", "/sys/devices/virtual/kfd", "/sys/module/amdgpu",
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// The path is volatile so that its check stays: headers declare it never null, but Rust probes for `statx` with null.
static const char *redirect(const char *volatile path, char buffer[PATH_MAX]) {
    for (size_t i = 0; path && i < COUNT(driver_paths); i++) {
        if (starts_with(path, driver_paths[i]) && settings()->machine) {
            snprintf(buffer, PATH_MAX, "%s%s", settings()->machine, path);
            return buffer;
        }
    }
    return path;
}

#define REDIRECTED(path) redirect(path, (char[PATH_MAX]){0})

bool is_device_file(int descriptor) {
    const char *machine = settings()->machine;
    char link[PATH_MAX], target[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (!machine || readlink(link, target, sizeof target - 1) < 0) return false;
    return starts_with(target, machine) && starts_with(target + strlen(machine), "/dev/");
}

static int open_redirected(int folder, const char *path, int flags, va_list rest) {
    bool creates = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = creates ? va_arg(rest, mode_t) : 0;
    int descriptor = NEXT(openat)(folder, REDIRECTED(path), flags, mode);
    if (descriptor >= 0 && strcmp(path, "/dev/kfd") == 0) driver_opened();
    return descriptor;
}

EXPORTED int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int descriptor = open_redirected(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return descriptor;
}

EXPORTED int openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int descriptor = open_redirected(folder, path, flags, rest);
    va_end(rest);
    return descriptor;
}

EXPORTED FILE *fopen(const char *path, const char *mode) {
    return NEXT(fopen)(REDIRECTED(path), mode);
}

EXPORTED DIR *opendir(const char *path) {
    return NEXT(opendir)(REDIRECTED(path));
}

EXPORTED int access(const char *path, int mode) {
    return NEXT(access)(REDIRECTED(path), mode);
}

EXPORTED int stat(const char *path, struct stat *status) {
    return fstatat(AT_FDCWD, REDIRECTED(path), status, 0);
}

EXPORTED int statx(int folder, const char *path, int flags, unsigned mask, struct statx *status) {
    return NEXT(statx)(folder, REDIRECTED(path), flags, mask, status);
}

// This is `stat` for a library that was built against glibc 2.32 or older.
EXPORTED int __xstat(int version, const char *path, struct stat *status) {
    (void)version;
    return stat(path, status);
}

// On a 64-bit system these are the same functions.
EXPORTED int open64(const char *, int, ...) __attribute__((alias("open")));
EXPORTED int openat64(int, const char *, int, ...) __attribute__((alias("openat")));
EXPORTED FILE *fopen64(const char *, const char *) __attribute__((alias("fopen")));

EXPORTED int stat64(const char *path, struct stat64 *status) {
    return stat(path, (struct stat *)status);
}

EXPORTED int __xstat64(int version, const char *path, struct stat64 *status) {
    return __xstat(version, path, (struct stat *)status);
}
