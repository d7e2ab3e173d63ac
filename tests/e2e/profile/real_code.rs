//! PC samples in code objects that clang compiled, held to what LLVM's own programs say of those files.
//! `.ci/checks/pc-sampling-code` installs what these need, and runs them.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use rpc_stand_in::StandIn;

use super::pc_sampling::Sampled;
use super::scene::Scene;
use crate::harness::Finished;

const SOURCES: [(&str, &str); 2] =
    [("sampled.h", include_str!("sampled.h")), ("sampled.hip", include_str!("sampled.hip"))];
const SCRAMBLE: &str = "scramble(unsigned int)";

fn folder(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect(variable).into()
}

fn llvm(scene: &Scene, program: &str, arguments: &str) -> String {
    let mut command = Command::new(folder("LLVM_PROGRAMS").join(program));
    Finished::of(command.args(arguments.split(' ')).current_dir(scene.path(""))).exits(0).stdout
}

/// A machine with this GPU, whose folder holds `k.co`, and a ROCm with the real ones of these disassemblers.
fn compiled(gpu: &str, flags: &str, disassemblers: &[&str]) -> Scene {
    let scene = Scene::on(StandIn::new().gpus(&[gpu]));
    SOURCES.iter().for_each(|(name, text)| fs::write(scene.path(name), text).unwrap());
    let hip = "-x hip --offload-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -O2";
    llvm(&scene, "clang", &format!("{hip} --offload-arch={gpu} {flags} sampled.hip -o k.co"));
    for (name, target, place) in [
        ("sdk", scene.rocm.sdk_library(), "rocm/lib/librocprofiler-sdk.so"),
        ("comgr", folder("COMGR_LIBRARIES").join("libamd_comgr.so"), "rocm/lib/libamd_comgr.so"),
        ("objdump", folder("LLVM_PROGRAMS").join("llvm-objdump"), "rocm/llvm/bin/llvm-objdump"),
    ] {
        if name == "sdk" || disassemblers.contains(&name) {
            fs::create_dir_all(scene.path(place).parent().unwrap()).unwrap();
            symlink(target, scene.path(place)).unwrap();
        }
    }
    scene
}

#[derive(Debug, PartialEq)]
struct Listed {
    function: String,
    text: String,
    frames: String,
}

/// Releases of LLVM spell one literal differently.
fn comparable(text: &str) -> String {
    text.trim().replace("lit(0xffffffff)", "-1")
}

/// By address, all instructions of the functions in `k.co`, without the padding between them.
fn listed_by_llvm(scene: &Scene) -> BTreeMap<u64, Listed> {
    let mut listed = BTreeMap::new();
    let symbols = llvm(scene, "llvm-nm", "--demangle --print-size --defined-only k.co");
    for symbol in symbols.lines().map(|line| line.splitn(4, ' ').collect::<Vec<_>>()) {
        let [start, size, "T" | "t", function] = symbol[..] else { continue };
        let [start, size] = [start, size].map(|digits| u64::from_str_radix(digits, 16).unwrap());
        let code =
            llvm(scene, "llvm-objdump", &format!("-d --start-address={start} --stop-address={} k.co", start + size));
        for (text, comment) in code.lines().filter_map(|line| line.split_once("// ")) {
            let it = Listed { function: function.to_owned(), text: comparable(text), frames: String::new() };
            listed.insert(u64::from_str_radix(&comment[..12], 16).unwrap(), it);
        }
    }
    let addresses: Vec<_> = listed.keys().map(|address| format!("{address:#x}")).collect();
    let places =
        llvm(scene, "llvm-symbolizer", &format!("--obj=k.co --basenames --functions=none {}", addresses.join(" ")));
    for (instruction, frames) in listed.values_mut().zip(places.split("\n\n")) {
        let frames = frames.lines().map(|frame| frame.rsplit_once(':').unwrap().0).filter(|frame| *frame != "??:0");
        instruction.frames = frames.collect::<Vec<_>>().join(" ");
    }
    listed
}

fn address_of(listed: &BTreeMap<u64, Listed>, function: &str, mnemonic: &str) -> u64 {
    *listed.iter().find(|(_, it)| it.function == function && it.text.starts_with(mnemonic)).expect(mnemonic).0
}

fn profile(scene: &Scene, steps: &[&str]) -> Finished {
    let mut command = scene.command("rpc profile -d w --rocm-path rocm --pc-sampling -- APP --lazy");
    Finished::of(command.args(steps).env("PATH", "").env("LD_LIBRARY_PATH", folder("COMGR_LIBRARIES"))).exits(0)
}

#[test]
#[ignore = "needs clang, LLVM and comgr"]
fn in_real_code_every_instruction_and_frame_is_what_llvm_says() {
    // This comgr is older than the gfx950, so it has to give way.
    for (gpu, debug, disassemblers) in [
        ("gfx942", "-g", &["comgr"][..]),
        ("gfx942", "-g -gz", &["comgr"]),
        ("gfx90a", "-gdwarf-4", &["comgr"]),
        ("gfx942", "-gline-tables-only", &["objdump"]),
        ("gfx950", "-g", &["comgr", "objdump"]),
    ] {
        let scene = compiled(gpu, debug, disassemblers);
        let mut expected = listed_by_llvm(&scene);
        let [root, wait, multiply] = [("lengths", "v_sqrt_f32"), ("chase", "s_waitcnt"), (SCRAMBLE, "v_mul_lo_u32")]
            .map(|(function, mnemonic)| address_of(&expected, function, mnemonic));

        // One load is from within a library that is then deleted; the other from memory that is then wiped.
        let image = fs::read(scene.path("k.co")).unwrap();
        fs::write(scene.path("lib 100%#.so"), [&[7; 4096], &image[..], &[7; 9]].concat()).unwrap();
        let lengths = format!("saxpy:2,code=lib 100%#.so,within=4096+{},symbol=lengths,at={root:x}*5", image.len());
        let chase = format!("saxpy,code=k.co,in-memory,symbol=chase,at={wait:x}*7/3,at={multiply:x}*2");
        profile(&scene, &[&lengths, "unload", "remove=lib 100%#.so", &chase]);
        SOURCES.iter().for_each(|(name, _)| fs::remove_file(scene.path(name)).unwrap());

        let sampled = Sampled::of(&scene);
        let code = &sampled.0.code;
        let listed = |it: &rpc_model::Instruction| {
            let (function, text) = (sampled.function(it).unwrap().to_owned(), comparable(it.text.as_ref().unwrap()));
            (it.offset.unwrap(), Listed { function, text, frames: sampled.frames(it) })
        };
        expected.retain(|_, it| it.function != "never_sampled");
        assert_eq!(code.instructions().iter().map(listed).collect::<BTreeMap<_, _>>(), expected, "{gpu} {debug}");
        assert_eq!(expected[&root].frames, "sampled.h:7 sampled.h:11 sampled.hip:6");
        let counts: BTreeMap<_, _> = sampled.count_by(|_, it| it.offset.unwrap()).into_iter().collect();
        assert_eq!(counts, [(root, 10), (wait, 7), (multiply, 2)].into());
        let mut copies: Vec<_> = code.sources().iter().map(|it| it.text.as_deref().unwrap()).collect();
        copies.sort_by_key(|text| text.len());
        assert_eq!(copies, SOURCES.map(|(_, text)| text));
        let saved = scene.path("w/pc-sampling/code-objects").read_dir().unwrap();
        assert!(saved.map(|file| fs::read(file.unwrap().path()).unwrap()).eq([image]));
        scene.run("rpc analyze -p w").exits(0).prints("v_sqrt_f32").prints("__builtin_amdgcn_sqrtf(value)");
        let of_code = scene.run("rpc analyze -p w --plugin code").exits(0);
        of_code.says("are the compiler's, from the saved code objects").prints("Peak of Live Registers");
    }
}

#[test]
#[ignore = "needs clang, LLVM and comgr"]
fn in_real_code_a_source_that_changed_since_it_was_compiled_is_not_shown() {
    let scene = compiled("gfx942", "-g", &["comgr"]);
    let root = address_of(&listed_by_llvm(&scene), "lengths", "v_sqrt_f32");
    fs::write(scene.path("sampled.h"), format!("// One more line.\n{}", SOURCES[0].1)).unwrap();
    profile(&scene, &[&format!("saxpy,code=k.co,symbol=lengths,at={root:x}*1")])
        .says("changed since they were compiled");
    let sampled = Sampled::of(&scene);
    for source in sampled.0.code.sources() {
        assert_eq!(source.text.is_some(), source.path.ends_with("sampled.hip"), "{}", source.path);
    }
    sampled.notes_that("sampled.h.");
}

#[test]
#[ignore = "needs clang, LLVM and comgr"]
fn in_real_code_that_is_stripped_samples_keep_their_instructions() {
    let scene = compiled("gfx942", "-g", &["comgr"]);
    let listed = listed_by_llvm(&scene);
    let (wait, multiply) = (address_of(&listed, "chase", "s_waitcnt"), address_of(&listed, SCRAMBLE, "v_mul_lo_u32"));
    llvm(&scene, "llvm-strip", "k.co");
    profile(&scene, &[&format!("saxpy,code=k.co,symbol=chase,at={wait:x}*1,at={multiply:x}*2")])
        .says("Compile with -g");
    let sampled = Sampled::of(&scene);
    let seen =
        sampled.count_by(|_, it| (sampled.function(it), it.text.as_deref().unwrap().to_owned(), it.frames.len()));
    let text = |address| listed[&address].text.clone();
    assert_eq!(seen, [((None, text(multiply), 0), 2), ((Some("chase"), text(wait), 0), 1)]);
}
