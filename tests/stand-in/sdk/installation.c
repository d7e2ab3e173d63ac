// Which ROCm this copy of the library belongs to, and the faults that a test has asked for.
#include <dlfcn.h>
#include <libgen.h>
#include <stdarg.h>
#include <sys/random.h>

#include "sdk.h"

static struct installation found;
static uint64_t random_base;
static char *faults;

// From 1.3 on, the SDK claims this variable as it is loaded. Its builds for pip abort if another SDK is named there.
static void claim_register_variable(const char *own_path) {
    const char *named = getenv("ROCPROFILER_REGISTER_LIBRARY"), *claims = getenv("ROCPROFILER_SET_ROCPROFILER_REGISTER_LIBRARY");
    if (found.sdk < 10300 || !strstr(own_path, "librocprofiler-sdk") || (claims && !strcmp(claims, "0"))) return;
    char *named_path = named && *named == '/' ? realpath(named, NULL) : NULL;
    if (named_path && strcmp(named_path, own_path)) violation("ROCPROFILER_REGISTER_LIBRARY is already set to %s", named);
    free(named_path);
}

__attribute__((constructor)) static void find_installation(void) {
    Dl_info library;
    dladdr(&found, &library);
    char *path = realpath(library.dli_fname, NULL), version_file[4200];
    snprintf(found.root, sizeof found.root, "%s", dirname(dirname(strdupa(path))));
    snprintf(version_file, sizeof version_file, "%s/.info/version", found.root);
    FILE *file = fopen(version_file, "r");
    int major, minor;
    if (!file || fscanf(file, "%d.%d", &major, &minor) != 2) violation("cannot read %s", version_file);
    fclose(file);
    found.rocm = 100 * major + minor;
    found.sdk = major == 6 ? 100 * (minor + 2) : minor == 0 ? 10000 : minor < 13 ? 10100 : 10300;
    claim_register_variable(path);
    free(path);

    if (getrandom(&random_base, sizeof random_base, 0) < 0) violation("no random numbers");
    random_base = random_base % 0x7000 + 0x100;
    if (getenv("STAND_IN_FAULTS")) faults = strdup(getenv("STAND_IN_FAULTS"));
}

const struct installation *installation(void) { return &found; }

uint64_t handle_base(void) { return random_base; }

long fault(const char *name) {
    for (const char *entry = faults; entry; entry = strchr(entry, ',')) {
        entry += *entry == ',';
        size_t length = strcspn(entry, "=,");
        if (length == strlen(name) && !strncmp(entry, name, length)) {
            return entry[length] == '=' ? atol(entry + length + 1) : 1;
        }
    }
    return 0;
}

void violation(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("stand-in SDK: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    abort();
}

rocprofiler_status_t rocprofiler_get_version(uint32_t *major, uint32_t *minor, uint32_t *patch) {
    if (major) *major = found.sdk / 10000;
    if (minor) *minor = found.sdk / 100 % 100;
    if (patch) *patch = found.sdk % 100;
    return OK;
}

const char *rocprofiler_get_status_string(rocprofiler_status_t status) {
    switch (status) {
        case OK: return "success";
        case ROCPROFILER_STATUS_ERROR: return "general error";
        case STATUS(EXCEEDS_HW_LIMIT): return "more counters than the hardware has slots";
        case STATUS(AGENT_ARCH_NOT_SUPPORTED): return "no counters for this architecture";
        case STATUS(CONFIGURATION_LOCKED): return "configuration is locked";
        default: return NULL;  // as the real one does for a status that it does not know
    }
}
