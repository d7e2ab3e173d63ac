//! Thirteen invented samples of two kernels, in each format that holds samples.

use serde_json::{Value, json};

use crate::harness::Scratch;
use crate::two_kernels::SYSINFO;

/// Both code objects were loaded here, one after the other.
const BASE: u64 = 0x7000_0000;
const REASON: &str = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_";

pub const SOURCE: &str =
    "__global__ void solve(float* x) {\n  int i = threadIdx.x;\n  float v = x[i];\n  use(square(v));\n}\n";

/// Code object, offset, text and comment.
pub const CODE: [(u64, u64, &str, &str); 8] = [
    (2, 0x100, "s_load_dwordx2 s[0:1], s[4:5], 0x0", "/app/k.hip:2"),
    (2, 0x104, "s_waitcnt lgkmcnt(0)", "/app/k.hip:2"),
    (2, 0x108, "global_load_dword v1, v0, s[0:1]", "/app/k.hip:3"),
    (2, 0x10c, "s_waitcnt vmcnt(0)", "/app/k.hip:4"),
    (2, 0x110, "v_mul_f32_e32 v1, v1, v1", "/app/square.h:1 -> /app/k.hip:4"),
    (2, 0x114, "s_endpgm", "/app/k.hip:?"),
    (3, 0x108, "s_nop 0", ""),
    (3, 0x10c, "v_mov_b32_e32 v0, 0", ""),
];

/// Dispatch id, kernel id, name and duration.
const DISPATCHES: [(u64, u64, &str, u64); 3] =
    [(1, 2, "solve(float*)", 5000), (2, 3, "copy(double*)", 1000), (3, 2, "solve(float*)", 4000)];

#[derive(Clone, Copy)]
pub struct Sample {
    pub dispatch: u64,
    /// A position in [`CODE`].
    pub instruction: Option<usize>,
    /// None if it issued.
    pub stall: Option<&'static str>,
}

impl Sample {
    pub fn place(&self) -> (u64, u64) {
        self.instruction.map_or((0, 0x7fff_0000_1234), |at| (CODE[at].0, CODE[at].1))
    }

    /// Half of the lanes are active where a wave issued.
    pub fn mask(&self) -> u64 {
        if self.stall.is_some() { u64::MAX } else { 0xffff_ffff }
    }

    fn reason(&self) -> String {
        format!("{REASON}{}", self.stall.unwrap_or("OTHER_WAIT"))
    }
}

pub fn samples() -> Vec<Sample> {
    let groups = [
        (5, 1, Some(3), Some("WAITCNT")),
        (2, 1, Some(4), None),
        (1, 0, None, None),
        (1, 1, Some(4), Some("ALU_DEPENDENCY")),
        (2, 2, Some(7), None),
        (1, 3, Some(3), Some("WAITCNT")),
        (1, 3, Some(1), Some("WAITCNT")),
    ];
    groups
        .iter()
        .flat_map(|&(count, dispatch, instruction, stall)| vec![Sample { dispatch, instruction, stall }; count])
        .collect()
}

/// rocprofv3's JSON, with the samples `rounds` times over.
pub fn results(method: &str, rounds: usize) -> Value {
    let sample = |(number, sample): (u64, &Sample)| {
        let mut record = json!({
            "hw_id": {"wave_id": number % 12, "cu_or_wgp_id": number % 7},
            "pc": {"code_object_id": sample.place().0, "code_object_offset": sample.place().1},
            "exec_mask": sample.mask(), "timestamp": number * number, "dispatch_id": sample.dispatch,
        });
        if method == "stochastic" {
            (record["wave_issued"], record["wave_cnt"]) = (u8::from(sample.stall.is_none()).into(), 8.into());
            record["inst_type"] = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_TYPE_NO_INST".into();
            record["snapshot"] = json!({"stall_reason": sample.reason(), "dual_issue_valu": number % 2});
        }
        json!({"record": record, "inst_index": sample.instruction.map_or(-1, |at| at as i64)})
    };
    let dispatch = |(id, kernel, _, time): (u64, u64, &str, u64)| {
        let info = json!({"agent_id": {"handle": 9}, "kernel_id": kernel, "dispatch_id": id});
        json!({"start_timestamp": id * 10_001, "end_timestamp": id * 10_001 + time, "dispatch_info": info})
    };
    let symbol = |(_, id, name, _): (u64, u64, &str, u64)| json!({"kernel_id": id, "code_object_id": id, "formatted_kernel_name": name, "kernel_address": {"handle": BASE + 0x100}});
    let gpu =
        json!({"id": {"handle": 9}, "node_id": 1, "name": "gfx942", "wave_front_size": 64, "max_waves_per_cu": 32});
    let mut records =
        json!({"kernel_dispatch": DISPATCHES.map(dispatch), "pc_sample_host_trap": [], "pc_sample_stochastic": []});
    records[format!("pc_sample_{method}")] = (0..).zip(&samples().repeat(rounds)).map(sample).collect();
    json!({"rocprofiler-sdk-tool": [{
        "metadata": {"pid": 77},
        "agents": [gpu],
        "strings": {"pc_sample_instructions": CODE.map(|it| it.2), "pc_sample_comments": CODE.map(|it| it.3)},
        "code_objects": ([2, 3].map(|id| json!({"code_object_id": id, "uri": "memory://77", "load_base": BASE}))),
        "kernel_symbols": DISPATCHES.map(symbol),
        "buffer_records": records,
    }]})
}

/// What ROCm Compute Profiler leaves in the folder `w` for `--pc-sampling`.
pub fn workload(method: &str) -> Scratch {
    let object = |id: u64| {
        let own = CODE.iter().filter(|it| it.0 == id);
        let lines: Value =
            own.map(|it| json!({"name": it.2, "comment": it.3, "virtual_address": BASE + it.1})).collect();
        json!({"id": id, "symbols": [{"name": format!("kernel{id}"), "instructions": lines}]})
    };
    let scratch = Scratch::new();
    scratch
        .write("w/sysinfo.csv", SYSINFO)
        .write("w/77_ps_file_results.json", results(method, 1).to_string())
        .write("w/77_code_obj_info.json", json!({"code_objects": [object(2), object(3)]}).to_string())
        .write("w/src/app/k.hip", SOURCE);
    scratch
}

pub fn samples_csv() -> String {
    let line = |sample: &Sample| {
        let (_, _, text, comment) = sample.instruction.map(|at| CODE[at]).unwrap_or_default();
        let (mask, dispatch, issued) = (sample.mask(), sample.dispatch, u8::from(sample.stall.is_none()));
        format!("5,{mask},{dispatch},\"{text}\",\"{comment}\",1,{issued},\"NO_INST\",\"{}\",8\n", sample.reason())
    };
    "Sample_Timestamp,Exec_Mask,Dispatch_Id,Instruction,Instruction_Comment,Correlation_Id,Wave_Issued_Instruction,\
     Instruction_Type,Stall_Reason,Wave_Count\n"
        .to_owned()
        + &samples().iter().map(line).collect::<String>()
}

pub fn trace_csv() -> String {
    let lines = DISPATCHES.map(|(id, _, name, time)| format!("{id},{name},{},{}\n", id * 10_001, id * 10_001 + time));
    format!("Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n{}", lines.concat())
}

pub fn rocpd(path: &std::path::Path) {
    let database = rusqlite::Connection::open(path).unwrap();
    let tables = [include_str!("../../../host/read/import/tests/import/rocpd.sql"), include_str!("rocpd.sql")];
    let mut sql = tables.concat();
    for (id, kernel, name, time) in DISPATCHES {
        sql += &format!(
            "INSERT OR IGNORE INTO rocpd_info_kernel_symbol_UUID (id, display_name) VALUES ({kernel}, '{name}');
            INSERT INTO rocpd_kernel_dispatch_UUID (pid, agent_id, kernel_id, dispatch_id, start, \"end\")
            VALUES (1, 9, {kernel}, {id}, 1, {time});"
        );
    }
    for (object, offset, text, comment) in CODE {
        sql += &format!("INSERT INTO rocpd_disassembly_data_UUID VALUES ({object}, {offset}, '{text}', '{comment}');");
    }
    for sample in samples() {
        // The SDK's numbers for OTHER_WAIT, WAITCNT and ALU_DEPENDENCY.
        let reason = sample.stall.map_or(8, |reason| if reason == "WAITCNT" { 3 } else { 2 });
        let ((object, offset), dispatch, mask) = (sample.place(), sample.dispatch, sample.mask());
        let values = format!("{object}, {offset}, {dispatch}, '{mask}', {}, 15, {reason}, 8", sample.stall.is_none());
        sql += &format!("INSERT INTO rocpd_gpu_pc_sample_UUID VALUES ({values});");
    }
    database.execute_batch(&format!("BEGIN; {sql} COMMIT;")).unwrap();
}
