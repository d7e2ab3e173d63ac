//! A CSV file as people save it gives what the clean one gives, or a message.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::reading::{Row, SYSINFO, assert_says, folder, notes, open, refusal, rows, values};
use crate::recording::{Recording, gzip};

const TABLE: [[&str; 6]; 3] = [
    ["Dispatch_ID", "Kernel_Name", "TCC_HIT_sum", "TCC_HIT[3]", "Start_Timestamp", "End_Timestamp"],
    ["0", "f(int, é; 2)", "1000000", "12.5", "716535240679793", "716535240694833"],
    ["1", "g", "2048", "0.125", "716535240718711", "716535240735511"],
];

fn read(content: impl AsRef<[u8]>) -> Vec<Row> {
    let workload = open(folder(&[("sysinfo.csv", SYSINFO.1.as_bytes()), ("pmc_perf.csv", content.as_ref())]));
    assert_eq!(notes(&workload), "");
    rows(&workload)
}

/// The table with `separator`, and with `number` applied to each number.
fn written(separator: &str, number: impl Fn(&str) -> String) -> String {
    let cell = |text: &str| {
        let text = if text.parse::<f64>().is_ok() { number(text) } else { text.to_owned() };
        if text.contains(separator.trim_matches(' ')) { format!("\"{text}\"") } else { text }
    };
    TABLE.iter().map(|row| row.map(cell).join(separator) + "\n").collect()
}

fn grouped(number: &str, between: &str, mark: &str) -> String {
    let (whole, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(between) + &fraction.replace('.', mark)
}

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    let clean = written(",", str::to_owned);
    let (header, body) = clean.split_once('\n').unwrap();
    let utf16: Vec<u8> =
        format!("\u{feff}{}", written("\t", str::to_owned)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let reversed = TABLE.map(|row| row.iter().rev().map(|cell| format!("\"{cell}\"")).collect::<Vec<_>>().join(","));
    let texts = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n  \n,,,,,\n"),
        clean.replace('\n', ",\n"),
        clean.trim_end().to_owned(),
        format!("My \"best run, Tuesday\n\n{clean}"),
        format!("sep=;\n{}", written(";", |number| number.replace('.', ","))),
        format!("```csv\n{clean}```"),
        format!("{}\n{body}", header.to_lowercase()),
        format!("{}\n{body}", header.to_uppercase().replace('_', " ")),
        format!("{header}\n,,count,count,ns,ns\n{body}Total,,1002048,12.625,,\n"),
        format!("{header},Remark\n{}", body.replace('\n', ",looks slow\n")),
        reversed.join("\n"),
        written(", ", str::to_owned),
        written(",", |number| format!("{:E}", number.parse::<f64>().unwrap()).replace("E", "E+").replace("+-", "-")),
        written(",", |number| if number.contains('.') { number.to_owned() } else { format!("{number}.0") }),
        written(",", |number| grouped(number, ",", ".")),
        written(";", |number| grouped(number, ".", ",")),
        written(";", |number| grouped(number, "\u{a0}", ",")),
    ];
    let wanted = read(&clean);
    assert_eq!(
        (wanted[0].kernel.as_str(), wanted[0].duration, wanted[1].counters["TCC_HIT[3]"]),
        (TABLE[1][1], Some(15040.0), 0.125)
    );
    for text in texts {
        assert_eq!(read(&text), wanted, "{text}");
    }
    for bytes in [utf16, gzip(&clean)] {
        assert_eq!(read(bytes), wanted);
    }
}

#[test]
fn a_byte_that_is_not_text_costs_only_itself_and_its_file_is_named() {
    let recording = Recording::of(1);
    let damaged = |text: String| {
        let (before, after) = text.split_once("gemm").unwrap();
        [before.as_bytes(), "é".as_bytes(), b"\xe9", after.as_bytes()].concat()
    };
    for (name, text) in [("7_kernel_trace.csv", recording.trace()), ("7_results.json", recording.json(0))] {
        let workload = open(folder(&[(name, damaged(text))]));
        assert_eq!(rows(&workload)[0].kernel, "é�");
        assert_says(&notes(&workload), &[&format!("{name} has bytes that are not valid text")]);
    }
    let sysinfo = b"gpu_arch,cu_per_gpu,hostname\ngfx942,304,b\xfcro\n";
    let workload = open(folder(&[("sysinfo.csv", &sysinfo[..]), ("pmc_perf.csv", recording.wide().as_bytes())]));
    assert_says(&notes(&workload), &["sysinfo.csv has bytes that are not valid text"]);
}

#[test]
fn a_large_table_gives_the_same_counters_with_a_byte_order_mark() {
    let clean = Recording::of(20_000).wide();
    assert!(clean.len() > 2 << 20);
    let marked = folder(&[SYSINFO, ("pmc_perf.csv", &format!("\u{feff}{clean}"))]);
    assert_eq!(values(&open(&marked), "SQ_WAVES")[19_999], Some(20_000_010.0));
}

#[test]
fn a_number_that_could_be_read_two_ways_is_refused() {
    for table in ["Dispatch_ID;Kernel_Name;A_X\n0;k;1.234\n", "Dispatch_ID,Kernel_Name,A_X\n0,k,\"1,234\"\n"] {
        assert_says(
            &refusal(folder(&[SYSINFO, ("pmc_perf.csv", table)])),
            &["line 2, column A_X", "could be", "1234", "1.234"],
        );
    }
}

#[test]
fn a_file_that_is_cut_anywhere_in_its_last_record_gives_the_records_before_it() {
    let recording = Recording::of(3);
    for (whole, counter, kept) in [(recording.wide(), "SQ_WAVES", 2), (recording.long(0), "GRBM_GUI_ACTIVE", 2)] {
        let last_line = whole.trim_end().rfind('\n').unwrap() + 1;
        for length in last_line + 1..whole.len() - 1 {
            let workload = open(folder(&[SYSINFO, ("pmc_perf.csv", &whole[..length])]));
            assert_eq!(values(&workload, counter).iter().flatten().count(), kept, "{}", &whole[last_line..length]);
            assert_says(&notes(&workload), &["pmc_perf.csv is cut off"]);
        }
    }
}

#[test]
fn a_gzip_stream_that_is_cut_off_gives_its_whole_records() {
    let recording = Recording::of(500);
    let packed = gzip(recording.trace());
    let workload = open(folder(&[("7_kernel_trace.csv.gz", &packed[..packed.len() / 2])]));
    let read = rows(&workload);
    assert!((100..500).contains(&read.len()));
    assert!(read.iter().zip(&recording.0).all(|(row, launch)| row.shape.grid_size == Some(launch.grid)));
    assert_says(&notes(&workload), &["is cut off"]);
}

#[test]
fn a_sum_over_instances_that_was_cut_short_is_unknown() {
    let table = "Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value\n1,k,A_X,3\n1,k,A_X,4\n2,k,A_X,3\n2,k,A";
    assert_eq!(values(&open(folder(&[("7_counter_collection.csv", table)])), "A_X"), [Some(7.0), None]);
}

fn names_survive(names: &[String]) {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["Dispatch_ID", "Kernel_Name", "A_X"]).unwrap();
    for (id, name) in names.iter().enumerate() {
        table.write_record([&id.to_string(), name, &id.to_string()]).unwrap();
    }
    let read: Vec<_> =
        read(table.into_inner().unwrap()).into_iter().map(|row| (row.kernel, row.counters["A_X"])).collect();
    assert!(read.into_iter().eq(names.iter().cloned().zip((0..).map(f64::from))));
}

#[test]
fn names_of_100_kb_with_commas_quotes_and_escapes_stay_text() {
    let names: Vec<_> = (0..45).map(|id| format!("k{id}<{}>", "a, \"b\"\n\u{1b}[31m\\".repeat(8000))).collect();
    names_survive(&names);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_the_csv_crate_writes_is_read_back(names in prop::collection::vec("k[a,;\" \n\r\té]{0,90}z", 1..12)) {
        names_survive(&names);
    }

    #[test]
    fn damage_to_any_format_never_panics(format in 0..4usize, changes in prop::collection::vec((any::<usize>(), any::<u8>()), 1..6)) {
        let recording = Recording::of(3);
        let (name, mut bytes) = match format {
            0 => ("pmc_perf.csv", recording.wide().into_bytes()),
            1 => ("pmc_perf.csv", recording.long(0).into_bytes()),
            2 => ("7_results.json", recording.json(0).into_bytes()),
            _ => ("7_results.db", recording.rocpd(Some(0))),
        };
        for (place, byte) in changes {
            let length = bytes.len();
            bytes[place % length] = byte;
        }
        match rpc_import::open(folder(&[(name, bytes)]).path()) {
            Ok(workload) => prop_assert!(!rows(&workload).is_empty()),
            Err(error) => prop_assert!(error.file.is_some() && !error.remedy.is_empty()),
        }
    }
}

#[test]
fn a_size_that_is_whole_in_only_one_reading_is_read_that_way() {
    assert_eq!(read("Dispatch_ID;Kernel_Name;Grid_Size\n0;k;1.024\n")[0].shape.grid_size, Some(1024));
}

#[test]
fn a_row_of_totals_is_left_out_and_a_kernel_of_its_name_is_not() {
    let kernels = |last: &str| {
        let table = format!(
            "Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp,A_X\n1,k,1000,1010,1\n2,k,1100,1110,2\n{last}\n"
        );
        read(table).into_iter().map(|row| (row.kernel, row.counters["A_X"])).collect::<Vec<_>>()
    };
    assert_eq!(kernels("3,Total,2100,2120,3"), [("k".into(), 1.0), ("k".into(), 2.0)]);
    assert_eq!(kernels("3,sum,1200,1220,3")[2], ("sum".into(), 3.0));
    assert_eq!(kernels("3,sum,2100,2110,3").len(), 3);

    let count = |last: &str| {
        let table = format!("Name,Calls,TotalDurationNs\na,1,10\nb,2,20\n{last}\n");
        open(folder(&[("7_kernel_stats.csv", table)])).kernel_totals.len()
    };
    assert_eq!([count("Grand Total,3,30"), count("sum,3,5")], [2, 3]);
}

#[test]
fn rows_that_would_be_misread_or_swallowed_are_refused_with_their_line() {
    let says = |table: &str, words: &[&str]| assert_says(&refusal(folder(&[SYSINFO, ("pmc_perf.csv", table)])), words);
    let table = "Dispatch_ID,Kernel_Name,A_X\n0,k,1\n";
    says(&format!("{table}{}", table.replace("A_X", "B_X")), &["line 3", "a second header"]);
    assert_eq!(read(format!("{table}{}", table.replace("0,k", "1,k"))).len(), 2);
    says("Dispatch_ID,Kernel_Name,A_X,Note\n0,k,1,slow\n1,k,1,\"\n2,k,1,\"\n", &["line 3, column Note", "runs on"]);
}

#[test]
fn a_counter_outlasts_an_empty_first_cell_and_a_remark_named_kind() {
    let rows = read("Dispatch_ID,Kernel_Name,Kind,A_X,Wavefronts\n0,k,warm-up,1,\n1,k,timed,2,64\n");
    assert_eq!([rows[1].counters["A_X"], rows[1].counters["Wavefronts"]], [2.0, 64.0]);
    assert_eq!(read("Dispatch_ID,Kernel_Name,A_X,Notes\n0,k,1,\n1,k,2,2x slower\n").len(), 2);
}

#[test]
fn ceilings_and_agents_that_are_cut_off_are_named() {
    let recording = Recording::of(3);
    let (wide, trace) = (recording.wide(), recording.trace());
    let ceilings = folder(&[SYSINFO, ("pmc_perf.csv", &wide), ("roofline.csv", "device,HBMBw,L2Bw\n0,12")]);
    assert_says(&notes(&open(ceilings)), &["roofline.csv is cut off"]);
    let agents = folder(&[("7_kernel_trace.csv", &*trace), ("7_agent_info.csv", "Node_Id,Agent_Type,Name\n2,GP")]);
    assert_says(&notes(&open(agents)), &["7_agent_info.csv is cut off"]);
}

#[test]
fn execution_masks_that_all_end_at_the_15th_digit_are_rounded() {
    let lanes_known = |masks: [u64; 2]| {
        let rows = masks.map(|mask| format!("5,{mask},1,1,s_nop 0,\n")).concat();
        let table =
            format!("Sample_Timestamp,Exec_Mask,Dispatch_Id,Correlation_Id,Instruction,Instruction_Comment\n{rows}");
        open(folder(&[("7_pc_sampling_host_trap.csv", table)])).samples.unwrap().lanes_known
    };
    let round = 18_446_744_073_709_500_000;
    assert_eq!([[round, 1], [round, u64::MAX], [1000, 0]].map(lanes_known), [false, true, true]);
}

#[test]
fn a_second_download_of_api_statistics_holds_no_kernels() {
    let table = |name| format!("Name,Calls,TotalDurationNs\n{name},1,10\n");
    let both = folder(&[("7_kernel_stats.csv", table("k")), ("7_hip_api_stats (1).csv", table("hipMemcpy"))]);
    assert_eq!(open(both).kernel_totals.len(), 1);
}
