//! Every output says which plugins made it.

use std::fs;

use super::guest::plugin;
use crate::harness::each;
use crate::two_kernels::two_kernels;

const QUIET: &str = "{name: quiet, kind: analysis, version: 4.5.6, api: ^1.0, reads: [memchart]}";

#[test]
fn each_format_names_the_pack_the_analyses_and_the_writer() {
    let scratch = two_kernels();
    scratch.write("plugins/quiet.wasm", plugin(QUIET, "", ""));
    let analyze = "analyze -p w --plugin quiet --plugin-dir plugins";
    scratch
        .rpc(&format!("{analyze} --output-format csv,db,html,json,junit,markdown,parquet,perfetto,txt --output-name r"))
        .text();

    let json: serde_json::Value = serde_json::from_str(&scratch.read("r.json")).unwrap();
    let names = each(&json["plugins"], "name");
    assert_eq!(
        (names[0].as_str(), &names[names.len() - 3..]),
        ("gfx90a", &["quiet", "memchart", "json"].map(String::from)[..])
    );
    assert_eq!(
        json["plugins"][names.len() - 3],
        serde_json::json!({"kind": "analysis", "name": "quiet", "version": "4.5.6", "built_in": false})
    );
    let read = |file: &str| match scratch.path(file) {
        path if file.ends_with(".parquet") => {
            let reader = parquet::file::reader::SerializedFileReader::new(fs::File::open(path).unwrap()).unwrap();
            reader.into_iter().map(|row| row.unwrap().to_string()).collect()
        }
        path => String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
    };
    for (writer, file) in [
        ("csv", "r/workloads.csv"),
        ("db", "r.db"),
        ("html", "r.html"),
        ("junit", "r.xml"),
        ("markdown", "r.md"),
        ("parquet", "r.parquet/workloads.parquet"),
        ("perfetto", "r.perfetto.json"),
        ("txt", "r.txt"),
    ] {
        let text = read(file).replace('\n', " ").replace('\\', "");
        for version in ["pack gfx90a 1.1.0", "analysis quiet 4.5.6 (third-party)", &format!("writer {writer} 1.1.0")] {
            assert!(text.contains(version), "{file} does not name {version}");
        }
    }
    assert!(scratch.rpc(analyze).text().ends_with(" with analysis quiet 4.5.6 (third-party).\n"));
}

#[test]
fn an_analysis_that_failed_is_not_named() {
    let scratch = two_kernels();
    scratch.write("plugins/quiet.wasm", plugin(QUIET, "", "unreachable"));
    let finished = scratch.rpc("analyze -p w --plugin quiet --plugin-dir plugins --output-format json --output-name -");
    assert!(!finished.assert_ended(3, &[]).stdout.contains("4.5.6") && finished.stdout.contains("gfx90a"));
}
