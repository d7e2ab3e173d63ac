//! Where plugins are found, which of them wins, and which are refused.

use super::guest::{EMIT, plugin, writer};
use crate::harness::{Finished, Scratch};
use crate::two_kernels::two_kernels;

const AS_TXT: &str = "analyze -p w -b 0 --output-format txt --output-name -";

#[test]
fn the_flag_wins_over_the_variable_the_variable_over_the_data_folder_and_that_over_built_ins() {
    let scratch = two_kernels();
    for folder in ["flag", "variable", "data/rpc/plugins"] {
        scratch.write(&format!("{folder}/any.wasm"), plugin(&writer("txt", "file"), folder, EMIT));
    }
    let variable = std::env::join_paths(["absent", "variable", "variable"].map(|name| scratch.path(name))).unwrap();
    let with_variable = |words: &str| Finished::of(scratch.command(words).env("RPC_PLUGIN_PATH", &variable));
    assert_eq!(with_variable(&format!("{AS_TXT} --plugin-dir flag")).text(), "flag");
    assert_eq!(with_variable(AS_TXT).text(), "variable");
    assert_eq!(scratch.rpc(AS_TXT).text(), "data/rpc/plugins");

    let listing = with_variable("plugins list");
    let txt: Vec<_> = listing.text().lines().filter(|line| line.contains(" txt ")).collect();
    assert_eq!(
        txt.iter()
            .map(|line| line.contains("NOT USED: ") && line.ends_with("/variable/any.wasm comes first"))
            .collect::<Vec<_>>(),
        [false, true, true]
    );
    let info = with_variable("plugins info txt");
    assert!(
        info.text().contains("data/rpc/plugins/any.wasm)") && info.text().contains("It hides txt 1.1.0 (built in)")
    );
}

#[test]
fn a_plugin_in_the_current_folder_or_the_workload_is_not_loaded() {
    let scratch = two_kernels();
    let planted = plugin(&writer("txt", "file"), "planted", EMIT);
    scratch.write("any.wasm", &planted).write("w/any.wasm", &planted).write("rpc/plugins/any.wasm", &planted);
    let finished = Finished::of(
        scratch
            .command(AS_TXT)
            .env("RPC_PLUGIN_PATH", ":.:w")
            .env("XDG_DATA_HOME", ".")
            .env("HOME", scratch.path("home")),
    );
    assert!(finished.text().contains("Top Kernels"));
    Finished::of(scratch.command("plugins list").env("RPC_PLUGIN_PATH", "w")).assert_ended(0, &["w: it is relative"]);
}

#[test]
fn a_plugin_for_another_api_says_which_side_to_upgrade_and_stops_nothing_else() {
    let scratch = two_kernels();
    for (api, remedy) in [("^2.0", "Upgrade rpc."), ("^1.99", "Upgrade rpc."), ("^0.3", "Upgrade the plugin.")] {
        scratch.write("plugins/other.wasm", plugin(&writer("other", "file").replace("^1.0", api), "", EMIT));
        scratch.rpc("analyze -p w --plugin-dir plugins --output-format other").assert_refused(&[
            "plugins/other.wasm: ",
            api,
            remedy,
        ]);
        assert!(scratch.rpc("plugins list --plugin-dir plugins").text().contains("INCOMPATIBLE"));
        scratch.rpc(&format!("{AS_TXT} --plugin-dir plugins")).assert_ended(0, &[]);
    }
}

#[test]
fn a_plugin_for_another_api_does_not_hide_a_built_in_one() {
    let scratch = two_kernels();
    let pack = "{name: mine, kind: pack, version: 1.0.0, api: ^2.0, architectures: [gfx90a]}";
    scratch.write("plugins/a.wasm", plugin(&writer("txt", "file").replace("^1.0", "^2.0"), "newer", EMIT));
    scratch.write("plugins/b.wasm", plugin(pack, "", ""));
    let finished = scratch.rpc("analyze -p w -b 17.1.2 --output-format txt --output-name - --plugin-dir plugins");
    let phrases =
        ["a.wasm: writer txt needs plugin API ^2.0", "txt 1.1.0 (built in) is used", "b.wasm: pack mine needs"];
    assert!(finished.assert_ended(0, &phrases).stdout.contains("60.00"));
}

#[test]
fn a_broken_plugin_that_hides_a_built_in_one_stops_only_its_own_use() {
    let scratch = two_kernels();
    scratch.write("plugins/a.wasm", plugin(&writer("json", "file"), "", "unreachable"));
    scratch.write(
        "plugins/b.wasm",
        plugin("{name: gfx908, kind: pack, version: 1.0.0, api: ^1.0, architectures: [gfx908]}", "", ""),
    );
    for words in [AS_TXT, "explain l2.hit_rate", "--list-blocks gfx90a", "analyze --help"] {
        scratch.rpc(&format!("{words} --plugin-dir plugins")).assert_ended(0, &[]);
    }
    scratch.rpc("--list-blocks gfx908 --plugin-dir plugins").assert_refused(&["b.wasm: pack gfx908 failed"]);
}

#[test]
fn a_file_that_is_no_plugin_is_reported_in_the_list_and_stops_nothing() {
    let scratch = two_kernels();
    let whole = plugin(&writer("cut", "file"), "", EMIT);
    scratch.write("plugins/text.wasm", "hello").write("plugins/cut.wasm", &whole[..200]);
    scratch.write("plugins/path.wasm", plugin(&writer("a/../b", "file"), "", EMIT));
    scratch.write("plugins/kind.wasm", plugin("{name: new, kind: importer, version: 1.0.0, api: ^2.0}", "", ""));
    scratch.write("plugins/deep.wasm", plugin(&"[".repeat(20_000), "", ""));
    scratch.write("plugins/folder.wasm/inside", "").write("plugins/empty.wasm", "");
    for (name, length) in [("huge", 1 << 40), ("zeros", 200 << 20)] {
        let mut file = std::fs::File::create(scratch.path(&format!("plugins/{name}.wasm"))).unwrap();
        std::io::Write::write_all(&mut file, &whole).and_then(|()| file.set_len(length)).unwrap();
    }
    assert!(std::process::Command::new("mkfifo").arg(scratch.path("plugins/fifo.wasm")).status().unwrap().success());
    std::os::unix::fs::symlink("nowhere", scratch.path("plugins/link.wasm")).unwrap();
    let phrases = [
        "kind.wasm: new needs plugin API ^2.0",
        "deep.wasm: its manifest is not valid: it is larger than 16 KiB",
        "folder.wasm: cannot be read: it is not a file",
        "fifo.wasm: cannot be read: it is not a file",
        "link.wasm: cannot be read",
        "empty.wasm: it is not a WebAssembly component",
        "huge.wasm: cannot be read: it is larger than 256 MiB",
        "zeros.wasm: it is damaged",
        "text.wasm: it is not a WebAssembly component",
        "cut.wasm: it is damaged",
        "path.wasm: its manifest is not valid",
    ];
    scratch.rpc("plugins list --plugin-dir plugins").assert_ended(0, &phrases);
    assert_eq!(scratch.rpc(&format!("{AS_TXT} --plugin-dir plugins")).assert_ended(0, &[]).stderr, "");
}

fn with_options() -> Scratch {
    let scratch = two_kernels();
    let options = "options: [{name: rows, type: integer, default: 3, min: 1, about: How many.}, {name: style, type: text, choices: [a, b]}], output:";
    scratch.write("plugins/w.wasm", plugin(&writer("mine", "file").replace("output:", options), "", EMIT));
    scratch
}

#[test]
fn options_are_checked_against_the_manifest() {
    let scratch = with_options();
    let analysis = "{name: mine, kind: analysis, version: 1.0.0, api: ^1.0, options: [{name: deep, type: flag}]}";
    scratch.write("plugins/namesake.wasm", plugin(analysis, "", ""));
    let with = |option| scratch.rpc(&format!("{AS_TXT} --plugin mine --plugin-dir plugins -O {option}"));
    with("mine.rows=7 -O mine.deep").assert_ended(0, &[]);
    with("mine.rows=many").assert_refused(&["mine.rows: cannot be `many`", "a whole number"]);
    with("mine.rows=0").assert_refused(&["mine.rows: cannot be `0`", "at least 1"]);
    with("mine.style=c").assert_refused(&["one of a, b"]);
    with("mine.row=1").assert_refused(&["mine has no option `row`", "Did you mean `rows`?"]);
    with("htlm.kernels=1").assert_refused(&["unknown plugin `htlm`", "Did you mean `html`?"]);
}

#[test]
fn help_names_the_plugins_at_hand_and_their_options() {
    let scratch = with_options();
    for words in [
        "analyze --help --plugin-dir plugins",
        "--plugin-dir=plugins check -h",
        "plugins info mine --plugin-dir plugins",
    ] {
        let help = scratch.rpc(words).text().split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(help.contains("-O mine.rows=INTEGER [default: 3] [min: 1] How many. -O mine.style=a|b"), "{help}");
        assert!(help.contains("markdown, mine, ") || words.contains("info"), "{help}");
    }
    let help = scratch.rpc("profile --help --plugin-dir plugins");
    assert!(help.text().contains("-O roofline.device=INTEGER") && !help.text().contains("mine.rows"));
}
