//! Bad input gets a message with the file, the place, the cause and a remedy.

use rpc_model::{ColumnId, CounterBatch};

use crate::reading::{SYSINFO, assert_says, folder, open, refusal};
use crate::recording::{Recording, gzip};

fn refusal_of_table(table: &str) -> String {
    refusal(folder(&[SYSINFO, ("pmc_perf.csv", table)]))
}

#[test]
fn a_missing_folder_is_named_with_the_one_that_was_meant() {
    let folder = folder(&[("vcopy/sysinfo.csv", SYSINFO.1)]);
    assert_says(&refusal(folder.path().join("vcpoy")), &["vcpoy: no such file or folder", "Did you mean", "vcopy?"]);
}

#[test]
fn a_workload_without_dispatches_says_why_that_happens() {
    assert_says(&refusal_of_table("Dispatch_ID,Kernel_Name\n"), &["no dispatch was recorded", "filter"]);
    assert_says(&refusal(folder(&[SYSINFO])), &["no dispatch was recorded", "application fails"]);
    assert_says(&refusal_of_table(""), &["pmc_perf.csv: the file is empty"]);
}

#[test]
fn several_workloads_are_listed_and_other_files_are_not_guessed_at() {
    assert_says(
        &refusal(folder(&[("a/sysinfo.csv", ""), ("b/sysinfo.csv", "")])),
        &["2 workloads", "/a, ", "Pass one"],
    );
    assert_says(&refusal(folder(&[("prices.csv", "a,b\n1,2\n")])), &["holds no workload or trace", "rocprofv3"]);
}

#[test]
fn a_counter_that_is_not_a_number_is_refused_with_its_line_and_column() {
    for value in ["abc", "#VALUE!", "inf", "1e999", "12 waves"] {
        let message =
            refusal_of_table(&format!("Dispatch_ID,Kernel_Name,SQ_WAVES\r\n0,\"a\r\nb\",1\r\n\r\n1,k,{value}\r\n"));
        assert_says(
            &message,
            &["pmc_perf.csv: line 5, column SQ_WAVES", value, "is not a number", "Correct the value"],
        );
    }
    let long = "Dispatch_ID,Kernel_Name,Counter_Name,Counter_Value\n0,k,SQ_WAVES,\u{1b}[2Jx\n";
    assert!(!refusal_of_table(long).contains('\u{1b}'));
    assert_says(&refusal_of_table(long), &["line 2, column Counter_Value", "is not a number"]);
}

#[test]
fn in_a_large_file_it_is_refused_when_the_counter_is_read() {
    let folder = folder(&[SYSINFO, ("pmc_perf.csv", &Recording::of(20_000).wide().replace(",20000010,", ",oops,"))]);
    let counters = open(&folder).counters;
    let read =
        |column| counters.read(counters.batches().pop().unwrap(), &[ColumnId(column)], &mut CounterBatch::default());
    assert_eq!(read(1), Ok(()));
    assert_says(&read(0).unwrap_err().to_string(), &["line 20001, column SQ_WAVES", "\"oops\" is not a number"]);
}

#[test]
fn a_record_that_would_shift_its_columns_is_refused() {
    let header = "Dispatch_ID,Kernel_Name,A_X\n";
    assert_says(&refusal_of_table(&format!("{header}0,f(a, b),1\n")), &["line 2", "4 fields, where the header has 3"]);
    assert_says(&refusal_of_table(&format!("{header}0,k\n1,k,1\n")), &["line 2", "2 fields"]);
    assert_says(&refusal_of_table(&format!("{header}0,a\"b,1\n1,a\"b,1\n")), &["line 2", "quote"]);
    assert_says(
        &refusal_of_table(&format!("{header}0,k,1\n1,\"k,1\n2,k,1\n3,k,1\n4,k,1\n")),
        &["line 3", "never closes"],
    );
    assert_says(&refusal_of_table("Dispatch_ID,Kernel_Name,Start_Timestamp\n0,k,1\n"), &["End_Timestamp is missing"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let endless = "x".repeat(25 << 20);
    assert_says(&refusal_of_table(&endless), &["line 1", "longer than 16 MiB"]);
    assert_says(
        &refusal_of_table(&format!("Dispatch_ID,Kernel_Name\n0,{endless}\n")),
        &["line 2", "longer than 16 MiB"],
    );
    let nested = format!("{{\"rocprofiler-sdk-tool\": [{{\"summary\": {}", "[".repeat(200));
    assert_says(&refusal(folder(&[("7_results.json", nested)])), &["7_results.json", "deeper than 100 levels"]);
}

#[test]
fn data_that_unpacks_without_end_is_refused() {
    let mut header = tar::Header::new_ustar();
    header.set_path("link").unwrap();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(1 << 32);
    header.set_cksum();
    let bomb = [gzip(header.as_bytes()), gzip(vec![0; 1 << 20]).repeat(4096)].concat();
    let folder = folder(&[("w.tar.gz", bomb)]);
    assert_says(&refusal(folder.path().join("w.tar.gz")), &["w.tar.gz", "more than 500 times its size"]);
}
