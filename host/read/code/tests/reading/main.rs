//! Reading code objects, bundles, programs and Triton's cache.

mod compiled;

use compiled::{Kernel, bundle, code_object, compressed, program};
use rpc_code::{Build, Provenance};
use rpc_model::{
    Dispatch, DispatchId, Dispatches, InputError, KernelNames, Launch, Machine, Resources, Shape, Workload,
};

/// JSON files lie beside the code, and are not passed themselves.
fn build(files: &[(&str, Vec<u8>)], wanted: Option<&str>) -> Result<Build, InputError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    let code = files.iter().filter(|(name, _)| !name.ends_with(".json")).map(|(name, _)| folder.path().join(name));
    Build::read(folder.path(), &code.collect::<Vec<_>>(), wanted)
}

fn read(content: Vec<u8>, wanted: Option<&str>) -> Result<Workload, InputError> {
    build(&[("file", content)], wanted).map(Build::into_workload)
}

fn refusal(content: Vec<u8>) -> String {
    read(content, None).err().expect("it is refused").to_string()
}

fn registers(workload: &Workload) -> Vec<(&str, u32)> {
    workload.compiled.iter().map(|(id, kernel)| (workload.kernels.name(*id), kernel.resources.vgprs)).collect()
}

fn notes(workload: &Workload) -> String {
    workload.notes.iter().map(|note| note.text.as_str()).collect()
}

fn gfx942(kernel: Kernel) -> Vec<u8> {
    code_object(Some("gfx942"), &[kernel])
}

#[test]
fn a_code_object_gives_each_kernel_the_compilers_counts_under_its_demangled_name() {
    let kernel = Kernel::new("_Z4gemmPf", 138).with(".agpr_count", 6).with(".vgpr_spill_count", 3);
    let kernel = kernel.with(".group_segment_fixed_size", 4096).with(".private_segment_fixed_size", 12);
    let workload = read(code_object(Some("gfx90a:xnack-"), &[kernel.without(".sgpr_spill_count")]), None).unwrap();
    let expected = Resources {
        vgprs: 138,
        arch_vgprs: None,
        agprs: Some(6),
        vgpr_blocks: 18,
        sgprs: 20,
        vgpr_spills: Some(3),
        sgpr_spills: None,
        lds_bytes: 4096,
        scratch_bytes: 12,
        workgroup_size: 256,
        wave_size: 64,
    };
    assert_eq!(workload.compiled[&workload.kernels.find("gemm(float*)").unwrap()].resources, expected);
    assert_eq!((workload.machine.arch(), workload.is_build()), (Some("gfx90a"), true));
}

#[test]
fn metadata_without_a_target_takes_the_architecture_of_the_header() {
    assert_eq!(read(code_object(None, &[Kernel::new("k", 8)]), None).unwrap().machine.arch(), Some("gfx942"));
}

#[test]
fn a_program_gives_the_kernels_of_all_its_bundles_however_they_are_compressed() {
    let of = |symbol, vgprs| bundle(&[("gfx942", &[Kernel::new(symbol, vgprs), Kernel::new("shared", 9)])]);
    let packed = [("b", 1, 0), ("c", 1, 1), ("d", 2, 0), ("e", 2, 1), ("f", 3, 0), ("g", 3, 1)];
    let packed = packed.map(|(symbol, version, method)| compressed(&of(symbol, 16), version, method));
    let workload = read(program(".hip_fatbin", &[&[of("a", 16)][..], &packed].concat()), None).unwrap();
    let own = ["a", "b", "c", "d", "e", "f", "g"].map(|name| (name, 16));
    assert_eq!(registers(&workload), [&own[..], &[("shared", 9)]].concat());
}

#[test]
fn one_architecture_is_read_and_the_others_are_named() {
    let kernels = [10, 20, 30].map(|vgprs| [Kernel::new("k", vgprs)]);
    let fat = || bundle(&[("gfx90a:xnack+", &kernels[0]), ("gfx90a:xnack-", &kernels[1]), ("gfx942", &kernels[2])]);
    for (wanted, vgprs) in [(None, 20), (Some("gfx90a:xnack+"), 10), (Some("GFX942"), 30)] {
        assert_eq!(registers(&read(fat(), wanted).unwrap()), [("k", vgprs)]);
    }
    let first = read(fat(), None).unwrap();
    assert_eq!(first.machine.get(Machine::ALSO_COMPILED_FOR), Some("gfx942"));
    assert!(notes(&first).contains("--offload-arch chooses another: gfx90a:xnack+, gfx942."));
    let absent = read(fat(), Some("gfx950")).err().unwrap().to_string();
    assert!(absent.ends_with("it has no code for gfx950. It has gfx90a:xnack+, gfx90a:xnack-, gfx942."), "{absent}");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let plain = bundle(&[("gfx942", &[Kernel::new("k", 8)])]);
    for (content, cause) in [
        (compressed(&plain, 4, 1), "in version 4 of clang's format"),
        (compressed(&plain, 3, 7), "by method 7"),
        (program(".text", &[vec![0; 8]]), "holds no code for AMD GPUs"),
        (program(".llvm.offloading", &[vec![0; 8]]), "OpenMP's, or is not linked yet"),
        (program(".hip_fatbin", &[]), "kept in other files"),
        (b"!<arch>\n".into(), "static library"),
        (code_object(Some("gfx942"), &[]), "holds no kernel"),
        (gfx942(Kernel::new("k", 8).without(".vgpr_count")), ".vgpr_count"),
    ] {
        assert!(refusal(content.clone()).contains(cause), "{}", refusal(content));
    }
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let plain = bundle(&[("gfx942", &[Kernel::new("k", 8)])]);
    for whole in [gfx942(Kernel::new("k", 8)), compressed(&plain, 3, 1), compressed(&plain, 2, 0), plain] {
        (0..whole.len())
            .step_by(37)
            .for_each(|length| assert!(read(whole[..length].into(), None).is_err(), "{length}"));
    }
}

fn settings(warps: u32) -> Vec<u8> {
    format!(r#"{{"name": "mm", "shared": 8192, "num_warps": {warps}, "num_stages": 2}}"#).into()
}

#[test]
fn tritons_variants_have_their_lds_and_are_named_by_what_differs() {
    let files = [
        ("AAAAAAAAAA/mm.hsaco", gfx942(Kernel::new("mm", 64))),
        ("AAAAAAAAAA/mm.json", settings(8)),
        ("BBBBBBBBBB/mm.hsaco", gfx942(Kernel::new("mm", 96))),
        ("BBBBBBBBBB/mm.json", settings(4)),
        ("CCCCCCCCCC/mm.hsaco", gfx942(Kernel::new("mm", 128))),
        ("CCCCCCCCCC/mm.json", settings(4)),
        ("DDDDDDDDDD/mm.hsaco", gfx942(Kernel::new("mm", 8))),
        ("DDDDDDDDDD/__grp__mm.json", b"{}".into()),
    ];
    let workload = build(&files, None).unwrap().into_workload();
    let expected = [("mm [num_warps=8]", 64), ("mm [num_warps=4 BBBBBBBB]", 96), ("mm [num_warps=4 CCCCCCCC]", 128)];
    assert_eq!(registers(&workload), expected);
    assert!(workload.compiled.values().all(|kernel| kernel.resources.lds_bytes == 8192));
    assert!(
        notes(&workload).contains("1 of 4 files cannot be read") && notes(&workload).contains("DDDDDDDDDD/mm.json")
    );
}

/// Launches of kernels, each with its recorded count of VGPRs, joined to code objects of one kernel each.
fn joined(launches: &[(&str, u32)], kernels: &[Kernel], provenance: Provenance) -> Workload {
    let (mut names, mut dispatches) = (KernelNames::default(), Dispatches::default());
    for (id, (name, vgprs)) in (0..).map(DispatchId).zip(launches) {
        let shape = Shape { arch_vgprs: Some(*vgprs), ..Shape::default() };
        let launch = Launch { kernel: names.intern(name), shape, ..Launch::default() };
        dispatches.push(Dispatch { id, launch, start_ns: None, duration: None, counted: false });
    }
    let mut workload = Workload::new("run", "test", names, dispatches);
    let files: Vec<_> = ["a", "b", "c"].into_iter().zip(kernels.iter().cloned().map(gfx942)).collect();
    build(&files, None).unwrap().join_to(&mut workload, provenance);
    workload
}

#[test]
fn a_recorded_kernel_finds_its_code_by_name_even_if_the_profiler_halved_its_registers() {
    let kernels = [Kernel::new("_Z1kIfEvPKT_", 130), Kernel::new("_Z1mv", 17)];
    let workload =
        joined(&[("k<float>(float const *)", 68), ("_Z1mv.kd", 24), ("other", 8)], &kernels, Provenance::Named);
    assert_eq!(registers(&workload), [("k<float>(float const *)", 130), ("_Z1mv.kd", 17)]);
}

#[test]
fn code_that_cannot_have_made_the_launches_is_not_used() {
    let (small, large) = (Kernel::new("k", 40), Kernel::new("k", 96));
    let stale = joined(&[("k", 96)], std::slice::from_ref(&small), Provenance::Named);
    assert!(stale.compiled.is_empty() && notes(&stale).contains("It is another build"));
    let both = [small, large];
    assert_eq!(registers(&joined(&[("k", 96)], &both, Provenance::Saved)), [("k", 96)]);
    assert!(joined(&[("k", 96), ("k", 40)], &both[..1], Provenance::Saved).compiled.is_empty());
}
