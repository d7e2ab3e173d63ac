// Where a program finds the kernels of kernels.hip.
#pragma once

#include <filesystem>
#include <map>
#include <string>

inline const std::map<std::string, std::string> KERNEL_SYMBOLS = {
    {"copy", "copy"},
    {"saxpy", "_Z5saxpyPfPKff"},
    {"gemm", "_Z4gemmIfLi1024EEvPT_"},
};

constexpr unsigned WORKGROUP_SIZE = 256;
constexpr unsigned DEFAULT_GRID = 65536;

inline std::string code_object_path(const std::string &architecture) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename("kernels." + architecture + ".co");
}
