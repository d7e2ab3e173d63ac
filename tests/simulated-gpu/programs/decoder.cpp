// Stands in for AMD's decoder of thread traces, and reads the simulated GPU's own records instead.
// Each wave runs straight to its first s_endpgm. An instruction issues in 4 cycles, and s_waitcnt first stalls for 96.
#include <rocprofiler-sdk/experimental/thread-trace/trace_decoder_types.h>

#include <algorithm>
#include <string>
#include <vector>

#include "../device/traced_wave.h"

namespace {

using Pc = rocprofiler_thread_trace_decoder_pc_t;
using Instruction = rocprofiler_thread_trace_decoder_inst_t;
using State = rocprofiler_thread_trace_decoder_wave_state_t;
using Wave = rocprofiler_thread_trace_decoder_wave_t;
using Occupancy = rocprofiler_thread_trace_decoder_occupancy_t;

using GetData = uint64_t (*)(uint8_t **data, uint64_t *bytes, void *caller);
using Report = int (*)(rocprofiler_thread_trace_decoder_record_type_t, void *records, uint64_t count, void *caller);
using Disassemble = int (*)(char *text, uint64_t *bytes, uint64_t *length, Pc, void *caller);

enum Status { SUCCESS, ERROR };
constexpr int ISSUE_CYCLES = 4, WAIT_CYCLES = 96, CYCLES_BETWEEN_WAVES = 10000, SIMDS = 4, GFX_MAJOR = 9;
constexpr size_t HEADER_BYTES = 8;  // aqlprofile puts these before an engine's data

struct Execution {
    std::vector<Instruction> instructions;
    std::vector<State> states;
    int64_t time;

    void spend(int state, int cycles) {
        if (states.empty() || states.back().type != state) states.push_back({state, 0});
        states.back().duration += cycles;
        time += cycles;
    }

    // False if the SDK cannot disassemble the kernel.
    bool run(Pc pc, Disassemble disassemble, void *caller) {
        for (std::string text; text.rfind("s_endpgm") == text.npos;) {
            char buffer[256];
            uint64_t bytes, length = sizeof buffer;
            if (disassemble(buffer, &bytes, &length, pc, caller) != SUCCESS) return false;
            text.assign(buffer, length);
            bool waits = text.find("s_waitcnt") != text.npos;
            Instruction instruction{};
            instruction.category = ROCPROFILER_THREAD_TRACE_DECODER_INST_IMMED;
            instruction.stall = waits ? WAIT_CYCLES : 0;
            instruction.duration = instruction.stall + ISSUE_CYCLES;
            instruction.time = time;
            instruction.pc = pc;
            instructions.push_back(instruction);
            if (waits) spend(ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_WAIT, WAIT_CYCLES);
            spend(ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_EXEC, ISSUE_CYCLES);
            pc.addr += bytes;
        }
        return true;
    }
};

Wave wave_of(const traced_wave &record, int64_t begin, Execution &execution) {
    Wave wave{};
    wave.cu = record.compute_unit;
    wave.simd = record.turn % SIMDS;
    wave.begin_time = begin;
    wave.end_time = execution.time;
    wave.timeline_size = execution.states.size();
    wave.timeline_array = execution.states.data();
    wave.instructions_size = execution.instructions.size();
    wave.instructions_array = execution.instructions.data();
    return wave;
}

Occupancy start_or_end(const Wave &wave, Pc entry, bool is_start) {
    Occupancy event{};
    event.pc = entry;
    event.time = is_start ? wave.begin_time : wave.end_time;
    event.cu = wave.cu;
    event.simd = wave.simd;
    event.start = is_start;
    return event;
}

}  // namespace

extern "C" int rocprof_trace_decoder_parse_data(
    GetData get_data, Report report, Disassemble disassemble, void *caller
) {
    uint8_t *data;
    uint64_t bytes;
    get_data(&data, &bytes, caller);
    report(ROCPROFILER_THREAD_TRACE_DECODER_RECORD_GFXIP, reinterpret_cast<void *>(GFX_MAJOR), 0, caller);

    std::vector<Occupancy> events;
    for (size_t at = HEADER_BYTES; at + sizeof(traced_wave) <= bytes; at += sizeof(traced_wave)) {
        const auto &record = *reinterpret_cast<const traced_wave *>(data + at);
        Pc entry{record.offset, record.code_object};
        int64_t begin = int64_t{CYCLES_BETWEEN_WAVES} * (1 + record.turn / SIMDS);
        Execution execution{{}, {}, begin};
        if (!record.is_on_target) {
            execution.spend(ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_EXEC, ISSUE_CYCLES);
        } else if (!execution.run(entry, disassemble, caller)) {
            return ERROR;
        }
        Wave wave = wave_of(record, begin, execution);
        if (record.is_on_target) report(ROCPROFILER_THREAD_TRACE_DECODER_RECORD_WAVE, &wave, 1, caller);
        for (bool is_start : {true, false}) events.push_back(start_or_end(wave, entry, is_start));
    }
    std::stable_sort(events.begin(), events.end(), [](auto &one, auto &other) { return one.time < other.time; });
    report(ROCPROFILER_THREAD_TRACE_DECODER_RECORD_OCCUPANCY, events.data(), events.size(), caller);
    return SUCCESS;
}

extern "C" const char *rocprof_trace_decoder_get_info_string(int) {
    return "a simulated trace has no notes";
}

extern "C" const char *rocprof_trace_decoder_get_status_string(int) {
    return "the kernel of a simulated trace could not be disassembled";
}
