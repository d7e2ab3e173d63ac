// Stands in for the rocprofv3 script: checks its flags as that release would, then becomes the application.
#include <libgen.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "list.h"

enum arity { NONE, ONE, SEVERAL };

static struct flag {
    const char *short_name, *name, *variable;
    enum arity arity;
    int since;
    char *value;
} flags[] = {
    {"-h", "--help", NULL, NONE, 602, NULL},
    {"-L", "", NULL, NONE, 602, NULL},
    {"-i", "--input", NULL, ONE, 602, NULL},
    {"-o", "--output-file", "ROCPROF_OUTPUT_FILE_NAME", ONE, 602, NULL},
    {"-d", "--output-directory", "ROCPROF_OUTPUT_PATH", ONE, 602, NULL},
    {"", "--output-format", "ROCPROF_OUTPUT_FORMAT", SEVERAL, 602, NULL},
    {"", "--log-level", NULL, ONE, 602, NULL},
    {"", "--kernel-trace", "ROCPROF_KERNEL_TRACE", NONE, 602, NULL},
    {"", "--marker-trace", "ROCPROF_MARKER_API_TRACE", NONE, 602, NULL},
    {"", "--hip-runtime-trace", "ROCPROF_HIP_RUNTIME_API_TRACE", NONE, 602, NULL},
    {"", "--memory-copy-trace", "ROCPROF_MEMORY_COPY_TRACE", NONE, 602, NULL},
    {"", "--rccl-trace", "ROCPROF_RCCL_API_TRACE", NONE, 603, NULL},
    {"-M", "--mangled-kernels", "ROCPROF_MANGLED_KERNELS", NONE, 602, NULL},
    {"", "--kernel-include-regex", "ROCPROF_KERNEL_FILTER_INCLUDE_REGEX", ONE, 602, NULL},
    {"", "--kernel-exclude-regex", "ROCPROF_KERNEL_FILTER_EXCLUDE_REGEX", ONE, 602, NULL},
    {"", "--kernel-iteration-range", "ROCPROF_KERNEL_FILTER_RANGE", SEVERAL, 602, NULL},
    {"", "--pmc", "ROCPROF_COUNTERS", SEVERAL, 603, NULL},
    {"-E", "--extra-counters", "ROCPROF_EXTRA_COUNTERS_CONTENTS", ONE, 604, NULL},
    {"-A", "--agent-index", "ROCPROF_AGENT_INDEX", ONE, 700, NULL},
    {"", "--att", "ROCPROF_ADVANCED_THREAD_TRACE", NONE, 700, NULL},
    {"", "--att-library-path", "ROCPROF_ATT_LIBRARY_PATH", SEVERAL, 700, NULL},
    {"", "--att-target-cu", "ROCPROF_ATT_PARAM_TARGET_CU", ONE, 700, NULL},
    {"", "--att-simd-select", "ROCPROF_ATT_PARAM_SIMD_SELECT", ONE, 700, NULL},
    {"", "--att-shader-engine-mask", "ROCPROF_ATT_PARAM_SHADER_ENGINE_MASK", ONE, 700, NULL},
    {"", "--att-buffer-size", "ROCPROF_ATT_PARAM_BUFFER_SIZE", ONE, 700, NULL},
    {"-v", "--version", NULL, NONE, 700, NULL},
};
static struct flag *const flags_end = flags + sizeof flags / sizeof *flags;
static int rocm;

static _Noreturn void refuse(const char *format, const char *detail) {
    fputs("rocprofv3: error: ", stderr);
    fprintf(stderr, format, detail);
    fputc('\n', stderr);
    exit(2);
}

__attribute__((format(printf, 1, 2))) static char *text(const char *format, ...) {
    va_list arguments;
    char *result;
    va_start(arguments, format);
    if (vasprintf(&result, format, arguments) < 0) abort();
    va_end(arguments);
    return result;
}

static char *read_file(const char *path) {
    char *content = NULL;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&content, &(size_t){0}, 0, file) < 0) refuse("cannot read %s", path);
    fclose(file);
    return content;
}

static struct flag *flag_named(const char *name) {
    for (struct flag *flag = flags; flag < flags_end; flag++) {
        if (!strcmp(flag->name, name) || (*name && !strcmp(flag->short_name, name))) return flag;
    }
    return NULL;
}

// Returns the application's command line.
static char **parse(char **argument) {
    for (; *argument && strcmp(*argument, "--"); argument++) {
        char *name = *argument, *joined = strncmp(name, "--", 2) ? NULL : strchr(name, '=');
        if (joined) *joined++ = 0;
        struct flag *flag = flag_named(name);
        if (!flag || flag->since > rocm) refuse("unrecognized arguments: %s", name);
        flag->value = joined ? joined : flag->arity == NONE ? "1" : NULL;
        while (!joined && flag->arity != NONE && argument[1] && *argument[1] != '-') {
            argument++;
            flag->value = flag->value ? text("%s %s", flag->value, *argument) : *argument;
            if (flag->arity == ONE) break;
        }
        if (!flag->value) refuse("argument %s: expected one argument", name);
    }
    return argument + (*argument != NULL);
}

static void read_input(const char *path) {
    if (rocm >= 713) refuse("text input is deprecated: %s", path);
    const char *extension = strrchr(path, '.');
    if (!extension || strcmp(extension, ".txt")) refuse("the stand-in reads only .txt input, not %s", path);
    char *line = strstr(read_file(path), "pmc:");
    struct flag *pmc = flag_named("--pmc"), *folder = flag_named("-d");
    if (!line || strstr(line + 1, "pmc:")) refuse("the stand-in needs exactly one pmc line in %s", path);
    if (pmc->value) refuse("conflicting value for %s", "pmc");
    pmc->value = strndup(line + 4, strcspn(line + 4, "#\n"));
    folder->value = text("%s/pmc_1", folder->value);
}

int main(int, char **arguments) {
    char *root = dirname(dirname(realpath("/proc/self/exe", NULL)));
    char *version = read_file(text("%s/.info/version", root));
    rocm = 100 * atoi(version) + atoi(strchr(version, '.') + 1);
    char **application = parse(arguments + 1);
    if (flag_named("-v")->value) return printf("    %16s: %s", "rocm_version", version) < 0;
    if (flag_named("-L")->value) return list_counters(text("%s/lib/librocprofiler-sdk.so", root));
    if (flag_named("-h")->value) {
        for (struct flag *flag = flags; flag < flags_end; flag++) {
            if (flag->since <= rocm) printf("  %s %s\n", flag->short_name, flag->name);
        }
        return 0;
    }
    if (!*application) refuse("%s", "No application provided");

    struct flag *folder = flag_named("-d"), *format = flag_named("--output-format"), *extra = flag_named("-E");
    if (!folder->value) folder->value = ".";
    if (*folder->value != '/') folder->value = text("%s/%s", getcwd(NULL, 0), folder->value);
    if (!format->value) format->value = rocm >= 700 ? "rocpd" : "csv";
    if (strcasecmp(format->value, "csv")) refuse("the stand-in writes only CSV, not %s", format->value);
    if (flag_named("-i")->value) read_input(flag_named("-i")->value);
    char *decoders = flag_named("--att-library-path")->value ? flag_named("--att-library-path")->value : text("%s/lib", root);
    if (flag_named("--att")->value && access(text("%s/librocprof-trace-decoder.so", decoders), F_OK)) {
        refuse("there is no decoder in %s", decoders);
    }
    if (extra->value) extra->value = read_file(extra->value);
    for (struct flag *flag = flags; flag < flags_end; flag++) {
        if (flag->variable && flag->value) setenv(flag->variable, flag->value, true);
    }
    setenv("ROCP_TOOL_LIBRARIES", text("%s/lib/rocprofiler-sdk/librocprofiler-sdk-tool.so", root), true);
    setenv("ROCPROFILER_REGISTER_LIBRARY", text("%s/lib/librocprofiler-sdk.so", root), true);
    execvp(*application, application);
    fprintf(stderr, "rocprofv3: cannot run %s\n", *application);
    return 1;
}
