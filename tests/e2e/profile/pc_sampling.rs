//! Collecting PC samples. A launch of a built-in kernel gives 20, on the instructions that `docs/internals/stand-in.md` lists.

use std::collections::BTreeMap;
use std::fs;

use rpc_model::{Instruction, Sample, Samples, SamplingMethod, Workload};
use rpc_stand_in::{Release, StandIn};
use rpc_tool_protocol::Process;
use rpc_tool_protocol::sampling::Sample as Row;

use super::scene::{Scene, WAVES, wait_until};
use crate::harness::Finished;

/// The workload `w`, as every analysis gets it.
pub struct Sampled(pub Workload);

impl Sampled {
    pub fn of(scene: &Scene) -> Self {
        Self(rpc_import::open(&scene.path("w")).unwrap())
    }

    pub fn samples(&self) -> &Samples {
        self.0.samples.as_ref().unwrap()
    }

    pub fn count_by<Key: Ord>(&self, key: impl Fn(&Sample, &Instruction) -> Key) -> Vec<(Key, u64)> {
        let (mut counts, instructions) = (BTreeMap::new(), self.0.code.instructions());
        for sample in self.samples().blocks().iter().flatten() {
            *counts.entry(key(sample, &instructions[sample.instruction.0 as usize])).or_default() += 1;
        }
        counts.into_iter().collect()
    }

    /// The kernel of a sample's dispatch must be the function that its instruction is in.
    fn by_kernel(&self) -> Vec<(&str, u64)> {
        self.count_by(|sample, instruction| {
            let kernel = self.0.kernels.name(self.samples().origins[sample.origin.0 as usize].kernel.unwrap());
            assert_eq!(self.function(instruction), Some(kernel));
            kernel.split('(').next().unwrap()
        })
    }

    pub fn function(&self, instruction: &Instruction) -> Option<&str> {
        instruction.function.map(|function| &*self.0.code.functions()[function.0 as usize].name)
    }

    /// `FILE:LINE` for each frame, without folders. An unknown line is 0.
    pub fn frames(&self, instruction: &Instruction) -> String {
        let frames = instruction.frames.iter().map(|frame| {
            let path = &self.0.code.sources()[frame.source.0 as usize].path;
            format!("{}:{}", path.rsplit('/').next().unwrap(), frame.line.unwrap_or(0))
        });
        frames.collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn notes_that(&self, words: &str) {
        assert!(self.0.notes.iter().any(|note| note.text.contains(words)), "no `{words}` in {:?}", self.0.notes);
    }
}

#[test]
fn stochastic_samples_are_saved_with_their_instructions_inlined_frames_and_source() {
    let scene = Scene::new();
    scene
        .profile("--pc-sampling -- APP --runs=runs saxpy:3")
        .says("stochastic, every 1048576 cycles")
        .says("60 PC samples");
    assert_eq!(scene.runs(), 1);
    let sampled = Sampled::of(&scene);
    let samples = sampled.samples();
    let seen = sampled.count_by(|sample, it| {
        let state = &samples.states()[usize::from(sample.state.0)];
        let (kind, stall) =
            (state.instruction_type.as_ref().unwrap(), state.stall_reason.as_deref().unwrap_or("issued"));
        let (offset, text, frames) = (it.offset.unwrap(), it.text.as_ref().unwrap(), sampled.frames(it));
        format!("{offset:x} {text} | {frames} | {kind} {stall} {} {}", sample.active_lanes, sample.waves)
    });
    let expected = [
        ("1100 s_load_dwordx4 s[0:3], s[4:5], 0x0 | simulated.hip:3 | SCALAR issued 64 8", 1),
        ("110c s_waitcnt lgkmcnt(0) | simulated.hip:5 | NO_INST WAITCNT 64 8", 4),
        ("1110 global_load_dword v1, v0, s[0:1] | simulated.hip:5 | FLAT ARBITER_NOT_WIN 64 8", 1),
        ("1110 global_load_dword v1, v0, s[0:1] | simulated.hip:5 | FLAT issued 64 8", 1),
        ("1118 s_waitcnt vmcnt(0) | simulated.hip:1 simulated.hip:6 | NO_INST WAITCNT 64 8", 10),
        ("111c v_add_f32_e32 v1, v1, v1 | simulated.hip:1 simulated.hip:6 | VALU ALU_DEPENDENCY 32 8", 1),
        ("111c v_add_f32_e32 v1, v1, v1 | simulated.hip:1 simulated.hip:6 | VALU issued 32 8", 2),
    ];
    assert_eq!(seen, expected.map(|(what, each)| (what.to_owned(), 3 * each)));
    assert_eq!((samples.interval, samples.dropped, samples.invalid), (Some(1 << 20), Some(0), Some(0)));
    assert_eq!(sampled.0.code.instructions().len(), 8, "those without samples are listed too");
    assert_eq!(sampled.0.code.sources()[0].text.as_deref(), Some(include_str!("../../stand-in/sdk/simulated.hip")));
    // The application loaded seven.
    assert_eq!(scene.path("w/pc-sampling/code-objects").read_dir().unwrap().count(), 1);
    assert!(sampled.0.notes.is_empty(), "{:?}", sampled.0.notes);

    let mut analyze = scene.command("rpc analyze -p w");
    Finished::of(analyze.env("ROCM_PATH", "/absent").env("PATH", ""))
        .exits(0)
        .prints("s_waitcnt vmcnt(0)")
        .prints("twice(");
}

#[test]
fn a_gpu_without_stochastic_sampling_is_sampled_by_host_trap() {
    for (gpu, flags, interval) in [
        ("gfx90a", "--plugin pc-sampling", 512),
        ("gfx950", "-b 21 --pc-sampling-method host_trap --pc-sampling-interval 128", 128),
    ] {
        let scene = Scene::on(StandIn::new().gpus(&[gpu]));
        scene.profile(&format!("{flags} -- APP saxpy:2")).says(&format!("host_trap, every {interval} µs"));
        let sampled = Sampled::of(&scene);
        assert_eq!(sampled.samples().method, SamplingMethod::HostTrap);
        let issued = sampled.count_by(|sample, _| sampled.samples().states()[usize::from(sample.state.0)].issued);
        assert_eq!(issued, [(None, 40 * 512 / interval)]);
    }
}

#[test]
fn code_at_a_reused_address_stays_apart_and_the_same_code_is_one_across_loads_gpus_and_processes() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx942", "gfx942"]));
    scene.profile("-b 21 -- APP --lazy fork mixed saxpy join saxpy unload gemm:2 unload saxpy:3,gpu=1");
    let sampled = Sampled::of(&scene);
    assert_eq!(sampled.by_kernel(), [("gemm_f16_128x128", 40), ("mixed", 20), ("saxpy", 100)]);
    assert_eq!((sampled.0.code.objects().len(), sampled.0.code.instructions().len()), (3, 24));
}

#[test]
fn the_ranks_of_a_job_add_up() {
    let scene = Scene::new();
    for (rank, steps) in [("0", "saxpy"), ("1", "mixed:4 saxpy:2")] {
        let mut profile = scene.command(&format!("rpc profile -d w --pc-sampling -- APP {steps}"));
        Finished::of(profile.env("OMPI_COMM_WORLD_RANK", rank).env("OMPI_COMM_WORLD_SIZE", "2")).exits(0);
    }
    assert_eq!(Sampled::of(&scene).by_kernel(), [("mixed", 80), ("saxpy", 60)]);
}

#[test]
fn dropped_and_invalid_samples_are_counted() {
    let counts = |scene: &Scene| Sampled::of(scene).0.samples.map(|it| (it.len(), it.dropped, it.invalid)).unwrap();
    // More than the runtime holds, and than one buffer takes, so that the running total arrives many times.
    let scene = Scene::on(StandIn::new().fault("drop_samples=4"));
    scene.profile("--pc-sampling -- APP saxpy:4,work=1000").says("20000 were dropped");
    assert_eq!(counts(&scene), (60_000, Some(20_000), Some(0)));

    let scene = Scene::new();
    scene.profile("--pc-sampling-interval 32768 -- APP saxpy").says("below 65536");
    assert_eq!(counts(&scene), (640, Some(0), Some(640)));
}

#[test]
fn launches_whose_samples_the_runtime_lost_are_warned_of_but_not_those_that_were_not_selected() {
    let scene = Scene::on(StandIn::new().fault("lose_samples=4"));
    scene.profile("--pc-sampling -- APP saxpy:8").says("all PC samples of 2 launches, which took 25%");
    let ran = scene.profile("--overwrite --pc-sampling -k saxpy --launch 1:3 -- APP saxpy:8 gemm");
    assert!(!ran.stderr.contains("lost"), "{}", ran.stderr);
}

#[test]
fn samples_outside_any_code_object_or_dispatch_are_kept_as_such() {
    let scene = Scene::on(StandIn::new().fault("stray_samples"));
    scene.profile("--pc-sampling -- APP saxpy:3");
    let sampled = Sampled::of(&scene);
    let has_dispatch = |sample: &Sample| sampled.samples().origins[sample.origin.0 as usize].row.is_some();
    let known = sampled.count_by(|sample, instruction| (instruction.offset.is_some(), has_dispatch(sample)));
    assert_eq!(known, [((false, true), 3), ((true, false), 3), ((true, true), 60)]);
}

#[test]
fn filters_choose_the_dispatches_whose_samples_are_kept() {
    for (flags, expected) in
        [("-k saxpy", ("saxpy", 120)), ("-k saxpy --launch 3", ("saxpy", 60)), ("--top 1", ("mixed", 40))]
    {
        let scene = Scene::new();
        scene.profile(&format!("--pc-sampling {flags} -- APP saxpy:3,ramp mixed:2"));
        assert_eq!(Sampled::of(&scene).by_kernel(), [expected], "{flags}");
    }
    Scene::new().run("rpc profile -d w --pc-sampling -k absent -- APP saxpy").exits(2).says("select no dispatch");
}

#[test]
fn beside_counters_sampling_has_a_pass_of_its_own_whose_times_do_not_count() {
    let scene = Scene::new();
    let flags = "-b l2.hit_rate --pc-sampling";
    scene.run(&format!("rpc profile --dry-run {flags}")).exits(0).prints("2 runs").prints("PC samples: stochastic");
    scene.run(&format!("rpc profile --dry-run --arch gfx942 --output-format json {flags}")).exits(0).prints(",[]]");
    scene.profile(&format!("{flags} -- APP --runs=runs on-run=1 vector_copy on-run=2 vector_copy,work=5"));
    scene.analyze("").has("l2.hit_rate", 25.0);
    let sampled = Sampled::of(&scene);
    assert_eq!((scene.runs(), sampled.by_kernel()), (2, vec![("vector_copy", 100)]));
    assert_eq!(sampled.0.dispatches.duration(0).unwrap().0, 2.0 * WAVES);
    let other = format!("rpc profile -d w --resume {flags} --pc-sampling-interval 65536 -- APP --runs=runs");
    scene.run(&format!("{other} on-run=1 vector_copy on-run=2 vector_copy,work=5")).exits(2).says("other PC sampling");
}

#[test]
fn what_the_machine_does_not_offer_is_refused_before_the_application_runs() {
    let on = |gpu| StandIn::new().gpus(&[gpu]);
    for (rocm, flags, why) in [
        (on("gfx908"), "", "host_trap needs an MI200"),
        (on("gfx90a"), "--pc-sampling-method stochastic", "offers no stochastic sampling, only host_trap"),
        (on("gfx90a"), "--pc-sampling-interval 1048576", "offers no stochastic sampling"),
        (on("gfx942"), "--pc-sampling-interval 1000000", "a power of two from 256 to 2147483648 cycles"),
        (on("gfx942"), "--pc-sampling-interval 128", "a power of two from 256"),
        (on("gfx942").fault("old_driver"), "", "driver is too old"),
        (on("gfx942").fault("debugger"), "", "a debugger"),
        (
            on("gfx90a").fault("sampled_by_another=9"),
            "--pc-sampling-method host_trap --pc-sampling-interval 5",
            "only 9 µs",
        ),
        (on("gfx942"), "--no-native-tool", "Leave out --no-native-tool"),
        (on("gfx942").release(Release::Rocm6_4), "", "needs ROCm 7.0"),
    ] {
        let scene = Scene::on(rocm);
        scene.run(&format!("rpc profile -d w --pc-sampling {flags} -- APP --runs=runs saxpy")).exits(2).says(why);
        assert!(scene.runs() == 0 && !scene.path("w").exists(), "{why}");
    }
    Scene::new().run("rpc doctor").exits(0).prints("stochastic (a power of two from 256");
}

#[test]
fn a_run_without_samples_says_why() {
    let scene = Scene::on(StandIn::new().fault("configure_pc_sampling_service"));
    scene
        .run("rpc profile -d w --pc-sampling -- APP saxpy")
        .exits(2)
        .says("GPU 0 was only timed")
        .says("no PC was sampled");
    Scene::new().profile("--pc-sampling-interval 2097152 -- APP saxpy").says("Shorten --pc-sampling-interval");

    let scene = Scene::on(StandIn::new().gpus(&["gfx942", "gfx908"]));
    scene.profile("--pc-sampling -- APP saxpy mixed,gpu=1").says("GPU 1 was only timed");
    assert_eq!(Sampled::of(&scene).by_kernel(), [("saxpy", 20)]);
}

#[test]
fn without_a_disassembler_samples_keep_their_source_lines() {
    let scene = Scene::on(StandIn::new().fault("comgr"));
    Finished::of(scene.command("rpc profile -d w --pc-sampling -- APP saxpy").env("PATH", ""))
        .exits(0)
        .says("llvm-objdump");
    let sampled = Sampled::of(&scene);
    sampled.notes_that("was not disassembled");
    let seen = sampled.count_by(|_, it| (it.text.is_some(), it.function.is_some(), it.frames[0].line.unwrap()));
    assert_eq!(seen, [((false, false, 1), 13), ((false, false, 3), 1), ((false, false, 5), 6)]);
}

#[test]
fn a_killed_application_leaves_the_samples_from_before_its_last_second() {
    let scene = Scene::new();
    scene.run("rpc profile -d w --pc-sampling -- APP saxpy:3 sleep=1100 saxpy,work=0 sleep=500 kill").exits(137);
    assert_eq!(Sampled::of(&scene).by_kernel(), [("saxpy", 60)]);
}

#[test]
fn a_full_disk_ends_the_samples_and_not_the_application() {
    let mut scene = Scene::new();
    scene.rocm = StandIn::new().full_disk(&scene.path("w/pc-sampling/"), 3_000_000);
    let ran = scene.run("rpc profile -d w --pc-sampling -- APP saxpy:100,work=500 print=survived");
    ran.exits(2).prints("survived").says("Free some space");
    let sampled = Sampled::of(&scene);
    sampled.notes_that("did not finish");
    assert!(matches!(sampled.by_kernel()[..], [("saxpy", 1..1_000_000)]));
}

#[test]
fn a_damaged_listing_is_an_error_and_a_missing_one_leaves_the_offsets() {
    let scene = Scene::new();
    scene.profile("--pc-sampling -- APP saxpy");
    let path = scene.path("w/pc-sampling/listing.json");
    let whole = fs::read_to_string(&path).unwrap();
    for damaged in [whole[..whole.len() / 2].to_owned(), whole.replace(r#""source":0"#, r#""source":7"#)] {
        fs::write(&path, damaged).unwrap();
        scene.run("rpc analyze -p w").exits(2).says("listing.json").says("profile again");
    }
    fs::remove_file(&path).unwrap();
    let sampled = Sampled::of(&scene);
    sampled.notes_that("listing.json is missing");
    assert_eq!(
        sampled.count_by(|_, it| it.offset.unwrap()),
        [(0x1100, 1), (0x110c, 4), (0x1110, 2), (0x1118, 10), (0x111c, 3)]
    );
}

#[test]
fn a_running_process_can_be_sampled_again_and_again_but_only_as_at_first() {
    let scene = Scene::on(StandIn::new().release(Release::Rocm7_2));
    let mut server = scene.command("APP --lazy start touch=ready saxpy,until=done print=survived");
    let server = server.env("ROCP_TOOL_ATTACH", "1").spawn().unwrap();
    scene.wait_for("ready");
    let attach = format!("rpc profile -d w --overwrite --pc-sampling --attach-pid {}", server.id());
    scene.run(&format!("{attach} -b l2")).exits(2).says("either counts or samples");
    for _ in 0..2 {
        let rpc = scene.command(&attach).spawn().unwrap();
        let processes = || Process::all_in(&scene.path("w/pc-sampling")).unwrap_or_default();
        wait_until("a sample", || processes().iter().any(|it| it.rows::<Row>().is_ok_and(|rows| rows.count() > 0)));
        super::scene::send("INT", &rpc);
        Finished::after(rpc).exits(0);
        let sampled = Sampled::of(&scene);
        let functions = sampled.count_by(|_, instruction| sampled.function(instruction));
        assert!(matches!(functions[..], [(Some("saxpy(float, float const*, float*)"), _)]), "{functions:?}");
        fs::remove_dir_all(scene.path("w")).unwrap();
    }
    let otherwise = format!("{attach} --pc-sampling-method host_trap --attach-duration-msec 10");
    scene.run(&otherwise).exits(2).says("Restart the process");
    scene.touch("done");
    Finished::after(server).exits(0).prints("survived");
}
