//! A small input of each format.

use std::path::Path;

use rpc_tool_protocol::{Outcome, Process};

use crate::archives::{tar, zip};
use crate::reading::folder;
use crate::recording::{Files, Recording, SYSINFO, gzip};

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/released/0.1/inputs");
const STATISTICS: &str =
    "\"Name\",\"Calls\",\"TotalDurationNs\",\"AverageNs\",\"Percentage\",\"MinNs\",\"MaxNs\",\"StdDev\"
\"gemm\",2,6000,3000.000000,60.00,2000,4000,1414.213562
\"copy\",3,3000,1000.000000,30.00,900,1100,100.000000
\"fill\",2,1000,500.000000,10.00,400,600,141.421356
";
const CEILINGS: &str = "device,HBMBw,HBMBwLow,HBMBwHigh\n0,1400.5,1399.25,1402.75\n1,1410.5,1409.25,1412.75\n";
const SAMPLES: &str = "Sample_Timestamp,Exec_Mask,Dispatch_Id,Instruction,Instruction_Comment,Correlation_Id
716535240779900,255,1,\"s_waitcnt vmcnt(0)\",\"/src/copy.hip:4\",1
716535240779950,255,1,\"v_add_f32 v0, v1, v2\",\"/src/copy.hip:5\",1
716535240879900,15,2,\"s_endpgm\",\"/src/gemm.hip:9\",2
";

pub struct Input {
    pub name: &'static str,
    pub files: Files,
    /// The file to pass, or nothing for the folder.
    pub opened: &'static str,
    /// It is a workload whose outcomes give the sizes of its tables.
    pub states_its_sizes: bool,
}

fn of_folder(name: &'static str, files: Files) -> Input {
    Input { name, files, opened: "", states_its_sizes: false }
}

fn of_file(name: &'static str, content: impl Into<Vec<u8>>) -> Input {
    Input { opened: name, ..of_folder(name, vec![(name.to_owned(), content.into())]) }
}

fn of_texts(name: &'static str, files: &[(&str, &str)]) -> Input {
    of_folder(name, files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect())
}

fn files_below(root: &Path, inside: &Path) -> Files {
    let mut entries: Vec<_> =
        root.join(inside).read_dir().unwrap().map(|it| inside.join(it.unwrap().file_name())).collect();
    entries.sort();
    let files = |path: std::path::PathBuf| match root.join(&path).is_dir() {
        true => files_below(root, &path),
        false => vec![(path.display().to_string(), std::fs::read(root.join(path)).unwrap())],
    };
    entries.into_iter().flat_map(files).collect()
}

fn released(name: &str) -> Files {
    files_below(&Path::new(RELEASED).join(name), Path::new(""))
}

/// The released workload, with the outcomes that `rpc profile` writes today.
fn with_sizes() -> Files {
    let files = released("workload");
    let copy = folder(&files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect::<Vec<_>>());
    for run in ["pass-01", "pc-sampling"].map(|run| copy.path().join(run)) {
        let table_bytes = Process::all_in(&run).unwrap().iter().map(|it| (it.name(), it.table_bytes())).collect();
        Outcome { table_bytes, ..Outcome::load(&run).unwrap().unwrap() }.save(&run).unwrap();
    }
    files_below(copy.path(), Path::new(""))
}

pub fn all() -> Vec<Input> {
    let recording = Recording::of(7);
    let (wide, trace) = (recording.wide(), recording.trace());
    let packed = [("w/sysinfo.csv", SYSINFO), ("w/pmc_perf.csv", &wide)];
    let markers = crate::markers::tables().into_iter().map(|(name, text)| (name.to_owned(), text.into_bytes()));
    let events = crate::event_inputs::tables().into_iter().map(|(name, text)| (name.to_owned(), text.into_bytes()));
    let mut all: Vec<_> = recording.in_every_format().into_iter().map(|(name, files)| of_folder(name, files)).collect();
    all.extend([
        of_file("7_kernel_trace.csv", trace.as_str()),
        of_file("without_ids_kernel_trace.csv", trace.replace("Dispatch_Id", "Correlation_Id")),
        of_file("7_kernel_stats.csv", STATISTICS),
        of_file("7_results.json", recording.json(0)),
        of_file("7_results.db", Recording::of(200).rocpd(Some(0))),
        of_file("w.tar", tar(&packed)),
        of_file("w.tar.gz", gzip(tar(&packed))),
        of_file("w.zip", zip(&packed)),
        of_file("baseline.json", released("baseline").remove(0).1),
        of_file("analysis.db", released("database").remove(0).1),
        of_texts(
            "timestamps and ceilings",
            &[
                ("sysinfo.csv", SYSINFO),
                ("pmc_perf.csv", &wide),
                ("timestamps.csv", &trace),
                ("roofline.csv", CEILINGS),
            ],
        ),
        of_texts("PC samples", &[("7_kernel_trace.csv", &trace), ("7_pc_sampling_host_trap.csv", SAMPLES)]),
        of_folder("a thread trace", crate::traced_waves::output(3)),
        of_file("att_output.csv", crate::traced_waves::STATISTICS),
        of_folder("marker ranges", markers.collect()),
        of_folder("calls and copies", events.collect()),
        of_file("rank0.pt.trace.json", crate::pytorch::TRACE),
        of_file("trace.rpd", crate::event_inputs::rpd("")),
        of_folder("a workload of release 0.1", released("workload")),
        of_folder("ranks of release 0.1", released("ranks")),
        Input { states_its_sizes: true, ..of_folder("a workload", with_sizes()) },
    ]);
    all
}
