//! Workloads as people send them.

use std::io::{Cursor, Write};

use crate::formats::expected;
use crate::reading::{SYSINFO, assert_says, folder, notes, open, refusal, rows};
use crate::recording::{Recording, gzip};

/// Names are written as they are, even those that `tar` would not write.
pub fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_archive_gives_what_its_folder_gives_and_leaves_nothing_beside_it() {
    let recording = Recording::of(5);
    let table = recording.wide();
    let files =
        [("app/MI300/sysinfo.csv", SYSINFO.1), ("app/MI300/pmc_perf.csv", &table), ("__MACOSX/app/sysinfo.csv", "")];
    for (name, bytes) in [("w.tar.gz", gzip(tar(&files))), ("w.tar", tar(&files)), ("w.zip", zip(&files))] {
        let folder = folder(&[(name, bytes)]);
        let (path, workload) = (folder.path().join(name), open(folder.path().join(name)));
        assert_eq!((rows(&workload), notes(&workload)), (expected(&recording), String::new()));
        assert_eq!((workload.machine.source, workload.path), (Some(path.join(files[0].0)), path));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_message_names_the_file_within_the_archive() {
    let folder = folder(&[("w.zip", zip(&[("app/pmc_perf.csv", "Dispatch_ID,Kernel_Name,A_X\n0,k,x1\n")]))]);
    assert_says(&refusal(folder.path().join("w.zip")), &["w.zip/app/pmc_perf.csv: line 2"]);
}

#[test]
fn no_entry_is_written_outside_the_temporary_folder() {
    let outside = tempfile::tempdir().unwrap();
    let absolute = outside.path().join("planted").display().to_string();
    let climbing = format!("../../../..{absolute}");
    for pack in [tar, zip] {
        let folder = folder(&[("absolute", pack(&[(&absolute, "x")])), ("climbing", pack(&[(&climbing, "x")]))]);
        assert_says(&refusal(folder.path().join("absolute")), &["this archive holds no workload"]);
        assert_says(&refusal(folder.path().join("climbing")), &["points outside the archive"]);
    }
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_archive_that_is_cut_off_gives_its_whole_records_or_a_message() {
    let recording = Recording::of(500);
    let table = recording.wide();
    let files = [SYSINFO, ("pmc_perf.csv", &table)];
    let half = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let folder = folder(&[("w.tar.gz", half(gzip(tar(&files)))), ("w.zip", half(zip(&files)))]);
    let workload = open(folder.path().join("w.tar.gz"));
    let read = rows(&workload);
    assert!(read.len() > 100 && read == expected(&recording)[..read.len()]);
    assert_says(&notes(&workload), &["w.tar.gz is cut off"]);
    assert_says(&refusal(folder.path().join("w.zip")), &["cannot be unpacked"]);
}

#[test]
fn a_plain_tar_that_ends_after_an_entry_is_cut_off() {
    let recording = Recording::of(5);
    let table = recording.wide();
    let files = [SYSINFO, ("pmc_perf.csv", &table), ("roofline.csv", "device\n")];
    let (whole, boundary) = (tar(&files), tar(&files[..2]).len() - 1024);
    for length in [boundary - 1, boundary, boundary + 100] {
        let folder = folder(&[("w.tar", &whole[..length])]);
        let workload = open(folder.path().join("w.tar"));
        assert_eq!(rows(&workload), expected(&recording));
        assert_says(&notes(&workload), &["w.tar is cut off"]);
    }
}

#[test]
fn a_link_that_is_left_out_is_named() {
    let files = tar(&[SYSINFO, ("pmc_perf.csv", &Recording::of(2).wide())]);
    let mut archive = tar::Builder::new(files[..files.len() - 1024].to_vec());
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    archive.append_link(&mut header, "roofline.csv", "../roofline.csv").unwrap();
    let folder = folder(&[("w.tar", archive.into_inner().unwrap())]);
    assert_says(&notes(&open(folder.path().join("w.tar"))), &["links are left out: roofline.csv"]);
}
