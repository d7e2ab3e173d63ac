//! `rpc plugins install`, `info` and `remove`.

use super::guest::{EMIT, module, plugin, writer};
use crate::harness::Scratch;
use crate::two_kernels::two_kernels;

const INSTALLED: &str = "data/rpc/plugins";

fn output_of(scratch: &Scratch, format: &str) -> String {
    scratch.rpc(&format!("analyze -p w -b 0 --output-format {format} --output-name -")).text().to_owned()
}

#[test]
fn a_plugin_is_used_from_its_installation_to_its_removal() {
    let scratch = two_kernels();
    scratch.write("one.wasm", plugin(&writer("txt", "file"), "one", EMIT));
    let said = scratch.rpc("plugins install one.wasm").text().to_owned();
    assert!(said.starts_with("Installed writer txt 1.0.0: ") && said.ends_with("It hides txt 1.1.0 (built in).\n"));
    assert_eq!(output_of(&scratch, "txt"), "one");
    assert!(scratch.rpc("plugins remove txt").text().ends_with("writer-txt.wasm\n"));
    assert!(output_of(&scratch, "txt").contains("Top Kernels"));
    scratch.rpc("plugins remove txt").assert_refused(&["built in cannot be removed"]);
}

#[test]
fn a_new_version_takes_the_place_of_the_old_whatever_its_file_is_called() {
    let scratch = two_kernels();
    scratch.write(&format!("{INSTALLED}/a.wasm"), plugin(&writer("mine", "file"), "old", EMIT));
    scratch.write("new.wasm", plugin(&writer("mine", "file").replace("1.0.0", "1.1.0"), "new", EMIT));
    assert!(scratch.rpc("plugins install new.wasm").text().contains("mine 1.1.0, in place of 1.0.0"));
    assert_eq!((scratch.list(INSTALLED), output_of(&scratch, "mine")), (vec!["a.wasm".to_owned()], "new".to_owned()));
}

#[test]
fn a_compilers_module_is_made_a_component_and_can_be_given_its_manifest() {
    let scratch = two_kernels();
    let manifest = "\u{feff}name: mine\r\nkind: writer\r\nversion: 2.0.0\r\napi: ^1\r\nabuot: typo\r\n";
    scratch.write("bare.wasm", module("", "bare", EMIT)).write("plugin.yaml", manifest);
    scratch.rpc("plugins install bare.wasm").assert_refused(&["bare.wasm: it has no manifest", "--manifest"]);
    scratch.write("wide.yaml", manifest.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    scratch.rpc("plugins install bare.wasm --manifest wide.yaml").assert_ended(0, &["`abuot` is ignored"]);
    scratch.write("deep.yaml", "[".repeat(16_000));
    scratch.rpc("plugins install bare.wasm --manifest deep.yaml").assert_refused(&["deep.yaml", "200 brackets"]);
    let installed = scratch.rpc("plugins install bare.wasm --manifest plugin.yaml");
    installed.assert_ended(0, &["`abuot` is ignored. Did you mean `about`?"]);
    assert_eq!(output_of(&scratch, "mine"), "bare");
    assert!(scratch.rpc("plugins info mine").text().starts_with("writer mine 2.0.0\n"));
}

#[test]
fn what_would_not_work_is_refused_and_the_installed_version_stays() {
    let scratch = two_kernels();
    let manifest = writer("mine", "file");
    let good = plugin(&manifest, "good", EMIT);
    scratch.write("good.wasm", &good).rpc("plugins install good.wasm").text();
    let with_option =
        |option: &str| plugin(&manifest.replace("output:", &format!("options: [{option}], output:")), "", "");
    for (bytes, cause) in [
        (b"hello".to_vec(), "not a WebAssembly component"),
        (good[..good.len() / 2].to_vec(), "it is damaged"),
        (plugin(&manifest.replace("^1.0", "^1.99"), "", ""), "Upgrade rpc."),
        (plugin(&manifest.replace("writer", "pack"), "", ""), "it is not the pack that its manifest says"),
        (with_option("{name: n, type: integer, default: x}"), "the option n cannot be `x`"),
        (with_option("{name: n, type: number, default: 3, max: 2}"), "the option n cannot be `3`"),
    ] {
        scratch.write("bad.wasm", bytes).rpc("plugins install bad.wasm").assert_refused(&["bad.wasm: ", cause]);
    }
    scratch.rpc("plugins install absent.wasm").assert_refused(&["absent.wasm: cannot be read", "Check the path."]);
    assert_eq!(scratch.list(INSTALLED), ["writer-mine.wasm"]);
    assert_eq!(output_of(&scratch, "mine"), "good");
}

#[test]
fn a_plugin_can_be_installed_in_a_folder_to_share() {
    let scratch = two_kernels();
    scratch.write("it.wasm", plugin(&writer("mine", "file"), "shared", EMIT));
    assert!(scratch.rpc("plugins install it.wasm --folder team").text().contains("pass its folder to --plugin-dir"));
    assert_eq!(output_of(&scratch, "mine --plugin-dir team"), "shared");
    scratch.rpc("plugins remove mine --plugin-dir team").assert_refused(&["Pass --folder team."]);
    scratch.rpc("plugins remove mine --folder team").text();
    assert!(scratch.list("team").is_empty());
}

#[test]
fn removal_asks_which_of_two_namesakes_and_takes_a_broken_file_by_its_name() {
    let scratch = two_kernels();
    let analysis = plugin("{name: mine, kind: analysis, version: 1.0.0, api: ^1.0}", "", "");
    for (file, bytes) in [("a", analysis), ("b", plugin(&writer("mine", "file"), "", "")), ("broken", Vec::new())] {
        scratch.write(&format!("{INSTALLED}/{file}.wasm"), bytes);
    }
    scratch.rpc("plugins remove mine").assert_refused(&["analysis, writer", "Pass --kind."]);
    scratch.rpc("plugins remove ../../../w/sysinfo.csv").assert_refused(&["Installed: mine, mine, broken.wasm."]);
    scratch.rpc("plugins remove mine --kind writer").text();
    scratch.rpc("plugins remove broken.wasm").text();
    assert_eq!(scratch.list(INSTALLED), ["a.wasm"]);
}

#[test]
fn info_reads_a_file_without_running_it() {
    let scratch = two_kernels();
    scratch.write("it.wasm", plugin(&writer("mine", "folder"), "", "unreachable"));
    let info = scratch.rpc("plugins info it.wasm -V");
    assert!(info.text().contains("the folder NAME.out") && !info.stderr.contains("compiling"), "{info:?}");
    scratch.rpc("plugins info rooflin").assert_refused(&["Did you mean `roofline`?"]);
}
