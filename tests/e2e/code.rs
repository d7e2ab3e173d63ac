//! Compiled code with no run, and as the code of a recording. A script stands for `llvm-objdump`.

#[allow(dead_code)]
#[path = "../../host/read/code/tests/reading/compiled.rs"]
mod compiled;

use std::os::unix::fs::PermissionsExt;

use compiled::{FIRST_ADDRESS, Kernel, bundle, code_object, compressed, program};
use serde_json::{Value, json};

use crate::harness::{Finished, Scratch};

/// Instruction `n` is on line `n + 1`. Line 1 loads 16 values that outlast the loop of lines 3 to 8.
const LISTING: [&str; 10] = [
    "v_mfma_f32_32x32x2_f32 a[0:15], v0, v0, 0",
    "v_mov_b32_e32 v8, 0",
    "global_load_dwordx4 v[4:7], v0, s[0:1]",
    "global_load_dword v9, v0, s[0:1]",
    "v_fmac_f32_e32 v8, v4, v9",
    "scratch_store_dwordx2 off, v[6:7], off offset:8",
    "s_cmp_lt_i32 s2, s3",
    "s_cbranch_scc1 65530",
    "v_mfma_f32_32x32x2_f32 a[0:15], v8, v8, a[0:15]",
    "s_endpgm",
];

struct Machine(Scratch);

impl Machine {
    /// Its disassembler gives this listing for the first kernel of any code object.
    fn disassembling(listing: &[&str]) -> Self {
        let (scratch, addresses) = (Scratch::new(), (FIRST_ADDRESS..).step_by(4));
        let lines = addresses.zip(listing).map(|(at, text)| format!("printf '\\t%s\\n' '{text} // {at:X}: 0'\n"));
        let path = "rocm/llvm/bin/llvm-objdump";
        scratch.write(path, "#!/bin/sh\n".to_owned() + &lines.collect::<String>());
        std::fs::set_permissions(scratch.path(path), std::fs::Permissions::from_mode(0o755)).unwrap();
        Self(scratch)
    }

    fn with(self, name: &str, target: &str, kernels: &[Kernel]) -> Self {
        self.0.write(name, code_object(Some(target), kernels));
        self
    }

    fn rpc(&self, words: &str) -> Finished {
        Finished::of(self.0.command(words).env("ROCM_PATH", self.0.path("rocm")).env("PATH", "").env("COLUMNS", "400"))
    }

    fn rows(&self, words: &str, table: &str) -> Vec<Value> {
        let report = self.rpc(&format!("analyze {words} --output-format json --output-name -")).json();
        let mut tables = report["workloads"][0]["tables"].as_array().unwrap().iter();
        tables.find(|it| it["id"] == table).map_or(Vec::new(), |it| it["rows"].as_array().unwrap().clone())
    }

    /// Some values of each row.
    fn values(&self, words: &str, table: &str, keys: &[&str]) -> Value {
        self.rows(words, table)
            .iter()
            .map(|row| Value::from_iter(keys.iter().map(|it| row["values"][it].clone())))
            .collect()
    }
}

fn spilling() -> Kernel {
    Kernel::new("gemm", 128).with(".vgpr_spill_count", 2).with(".private_segment_fixed_size", 16)
}

#[test]
fn each_kernel_has_its_resources_and_the_occupancy_that_they_allow_even_without_a_disassembler() {
    let kernels = [
        Kernel::new("wide", 170).with(".agpr_count", 10),
        Kernel::new("tiled", 60).with(".group_segment_fixed_size", 20_000),
        Kernel::new("plain", 8),
    ];
    let machine = Machine::disassembling(&[]).with("k.co", "gfx942", &kernels);
    // 512 registers hold 176 twice, and 64 KiB of LDS hold three workgroups of four wavefronts.
    let expected = json!([[160, 10, 2, "VGPRs"], [60, 0, 3, "LDS"], [8, 0, 8, null]]);
    assert_eq!(machine.values("k.co", "code.resources", &["vgprs", "agprs", "occupancy", "limited_by"]), expected);
    let printed =
        machine.rpc("analyze k.co").exits(0).says("are not known for 3 kernels").prints("168 would allow one more");
    assert!(!printed.stdout.contains("Top Kernels") && !printed.stderr.contains("timestamps"), "{printed:?}");
}

#[test]
fn a_wavefront_of_64_on_a_radeon_takes_twice_the_registers() {
    let narrow = Kernel::new("narrow", 120).with(".wavefront_size", 32);
    let wide = Kernel { vgpr_blocks: 30, ..Kernel::new("wide", 120) };
    let machine = Machine::disassembling(&[]).with("k.co", "gfx1100", &[narrow, wide]);
    assert_eq!(machine.values("k.co", "code.resources", &["occupancy"]), json!([[1536 / 120], [1536 / 240]]));
}

#[test]
fn the_lines_that_hold_registers_or_spill_are_named_with_their_loops() {
    let machine = Machine::disassembling(&LISTING).with("k.co", "gfx942", &[spilling()]);
    // At the first load: the 16, the sum, the address, and the four that it loads.
    assert_eq!(machine.values("k.co", "code.peaks", &["peak", "line"]), json!([[22, "kernel.hip:3"]]));
    let holders = machine.values("k.co", "code.holders", &["line", "registers", "next_read_at"]);
    assert_eq!(holders[0], json!(["kernel.hip:1", 16, "kernel.hip:9"]));
    assert_eq!(
        machine.values("k.co", "code.scratch", &["line", "stores", "loop_depth"]),
        json!([["kernel.hip:6", 1, 1]])
    );
    let loops = machine.values("k.co", "code.loops", &["instructions", "valu", "global_loads"]);
    assert_eq!(loops, json!([[6, 1, "1 × 16 B, 1 × 4 B"]]));
    machine
        .rpc("analyze k.co --summary")
        .prints("2 VGPRs spill to 16 bytes of scratch, used in a loop: see kernel.hip:6");
}

#[test]
fn an_instruction_that_the_pack_does_not_know_makes_the_peak_approximate_until_a_pack_adds_it() {
    let machine = Machine::disassembling(&["v_novel_f32 v1, v0", "s_endpgm"]).with("k.co", "gfx942", &[spilling()]);
    let flag = "approximate, because the kernel has instructions that the pack does not know (v_novel_f32)";
    assert_eq!(machine.rows("k.co", "code.peaks")[0]["flags"]["peak"], flag);
    machine.0.write(
        "new.yaml",
        "adds_to: amdgpu\ninstructions:\n  novel: {match: '^v_novel_', properties: {writes: first}}\n",
    );
    assert_eq!(machine.rows("k.co --pack new.yaml", "code.peaks")[0]["flags"], Value::Null);
}

#[test]
fn a_check_of_two_builds_fails_on_a_new_spill_or_a_lost_step_of_occupancy_and_on_nothing_else() {
    let machine = Machine::disassembling(&LISTING).with("main.co", "gfx942", &[Kernel::new("gemm", 100)]);
    let machine =
        machine.with("more.co", "gfx942", &[Kernel::new("gemm", 128)]).with("spills.co", "gfx942", &[spilling()]);
    let machine =
        machine.with("step.co", "gfx942", &[Kernel::new("gemm", 129)]).with("other.co", "gfx950", &[spilling()]);
    let check = |old: &str, new: &str| machine.rpc(&format!("check --baseline {old}.co -p {new}.co"));
    check("main", "more").exits(0).prints("4 checks passed");
    check("spills", "main").exits(0);
    check("main", "step").exits(1).prints("Occupancy Allowed fell by 25.0%");
    check("main", "spills").exits(1).prints("Spilled VGPRs rose from 0").prints("kernel.hip:6 (1 in a loop)");
    check("main", "other").assert_refused(&["compiled for gfx950, and the baseline for gfx942"]);
    let changes = machine.rpc("analyze -p main.co -p step.co");
    crate::harness::assert_excerpt(
        "gemm VGPRs 100 129\ngemm Occupancy 4 3",
        &changes.text().replace(['│', '|'], " "),
        "the test",
    );
}

#[test]
fn a_check_never_guards_only_one_of_several_architectures_unasked() {
    let machine = Machine::disassembling(&[]);
    for (name, newer) in [("old", Kernel::new("gemm", 128)), ("new", spilling())] {
        let fat = bundle(&[("gfx90a", &[Kernel::new("gemm", 128)]), ("gfx942", &[newer])]);
        machine.0.write(name, program(".hip_fatbin", &[compressed(&fat, 3, 1)]));
    }
    machine
        .rpc("check --baseline old -p new")
        .assert_refused(&["several architectures: gfx90a gfx942", "--offload-arch"]);
    machine.rpc("check --baseline old -p new --offload-arch gfx90a").exits(0);
    machine.rpc("check --baseline old -p new --offload-arch gfx942").exits(1);
}

/// Two kernels on a gfx950 whose profiler recorded half of the registers: `gemm` has 136 and `copy` 24.
fn with_halved_trace(machine: Machine) -> Machine {
    let header = "Kind,Agent_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Scratch_Size,LDS_Block_Size,\
                  VGPR_Count,Accum_VGPR_Count,SGPR_Count,Workgroup_Size,Grid_Size";
    let rows = "KERNEL_DISPATCH,1,1,gemm,1000,901000,64,0,68,0,32,256,1048576\n\
                KERNEL_DISPATCH,1,2,copy,902000,903000,0,0,12,0,32,256,1048576\n";
    machine.0.write("run/7_kernel_trace.csv", format!("{header}\n{rows}"));
    machine
}

fn recorded_gemm() -> Kernel {
    Kernel::new("gemm", 132)
        .with(".agpr_count", 32)
        .with(".vgpr_spill_count", 16)
        .with(".private_segment_fixed_size", 64)
}

const ON_GFX950: &str = "-p run --specs-correction gpu_arch:gfx950";

#[test]
fn saved_code_objects_replace_the_recorded_counts_of_their_kernels_and_of_no_other() {
    let machine = with_halved_trace(Machine::disassembling(&[]));
    let counts = |machine: &Machine, kernel: u32| {
        let rows = machine.rows(&format!("{ON_GFX950} -k {kernel} -b 7.1"), "7.1");
        let average = |metric: &str| rows.iter().find(|row| row["metric"] == metric).unwrap()["values"]["avg"].as_f64();
        ["launch.vgprs", "launch.agprs", "launch.sgprs"].map(average)
    };
    assert_eq!(counts(&machine, 0), [None, None, Some(32.0)]);
    let machine = machine.with("run/7_gfx950_code_object_id_1.out", "gfx950", &[recorded_gemm()]);
    assert_eq!([counts(&machine, 0), counts(&machine, 1)], [[100.0, 32.0, 20.0].map(Some), [None, None, Some(32.0)]]);
}

#[test]
fn with_its_code_the_advice_on_a_recording_names_the_line() {
    let machine = with_halved_trace(Machine::disassembling(&LISTING)).with("app", "gfx950", &[recorded_gemm()]);
    let advice = machine.rpc(&format!("analyze {ON_GFX950} --code app --plugin advisor"));
    advice.prints("64 bytes in scratch memory (accessed most at kernel.hip:6)").prints("--code app");
    let machine = machine.with("stale", "gfx950", &[Kernel::new("gemm", 40)]);
    machine.rpc(&format!("analyze {ON_GFX950} --code stale")).exits(0).says("It is another build");
}

#[test]
fn of_several_architectures_the_first_that_has_a_pack_is_read() {
    let (machine, kernels) = (Machine::disassembling(&[]), [Kernel::new("gemm", 128)]);
    machine.0.write("fat.co", bundle(&[("gfx803", &kernels), ("gfx942", &kernels)]));
    machine.rpc("analyze fat.co").exits(0).prints("fat.co · gfx942").says("chooses another: gfx803");
    machine.rpc("analyze fat.co --offload-arch gfx803").assert_refused(&["unknown architecture `gfx803`"]);
}

#[test]
fn a_saved_result_of_a_build_is_no_baseline() {
    let machine = Machine::disassembling(&[]).with("k.co", "gfx942", &[spilling()]);
    machine.rpc("analyze k.co --output-format json --output-name saved").exits(0);
    machine.rpc("check --baseline saved.json -p k.co").assert_refused(&["Pass the build itself"]);
}
