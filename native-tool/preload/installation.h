// Finds the ROCm that the application itself has loaded, which need not be the one that `rpc` found.
#pragma once
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

struct library_search {
    const char *name_start, *path;
};

static int match_library(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size;
    struct library_search *search = data;
    const char *slash = strrchr(library->dlpi_name, '/');
    if (slash && !strncmp(slash + 1, search->name_start, strlen(search->name_start))) search->path = library->dlpi_name;
    return search->path != NULL;
}

// The path of the first loaded library whose file name starts so, or null.
static const char *loaded_library(const char *name_start) {
    struct library_search search = {name_start, NULL};
    dl_iterate_phdr(match_library, &search);
    return search.path;
}

// Every ROCm runtime links this library, and each installation has its own.
static const char *loaded_register_library(void) { return loaded_library("librocprofiler-register"); }

// Writes the path of the library `name` that lies beside the application's runtime, if there is one.
static bool find_beside_runtime(const char *name, char path[PATH_MAX]) {
    // A wheel has only the numbered name.
    static const char *const endings[] = {".1", "", ".0"};
    const char *neighbour = loaded_register_library();
    for (size_t index = 0; neighbour && index < sizeof endings / sizeof *endings; index++) {
        int folder = (int)(strrchr(neighbour, '/') - neighbour);
        snprintf(path, PATH_MAX, "%.*s/%s%s", folder, neighbour, name, endings[index]);
        if (!access(path, R_OK)) return true;
    }
    return false;
}
