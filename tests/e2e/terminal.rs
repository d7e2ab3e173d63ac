//! What a person at a terminal gets.

use std::fs::File;
use std::io::Read;
use std::os::fd::{FromRawFd, OwnedFd};
use std::ptr::{null, null_mut};

use crate::harness::Scratch;
use crate::two_kernels::two_kernels;

#[allow(unsafe_code)]
fn open_terminal() -> (OwnedFd, OwnedFd) {
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: the pointers are to live integers, and the call leaves two new descriptors there that nobody else owns.
    let ends = unsafe {
        assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null(), null()), 0);
        [ours, theirs].map(|end| OwnedFd::from_raw_fd(end))
    };
    // Unlike the originals, the copies are closed in the commands that other tests start.
    ends.map(|end| end.try_clone().unwrap()).into()
}

/// All that a command prints, with a terminal of `columns` as its output and its log.
fn on_terminal(scratch: &Scratch, words: &str, columns: usize) -> String {
    let (ours, theirs) = open_terminal();
    let mut command = scratch.command(words);
    command.env("NO_COLOR", "1").env("COLUMNS", columns.to_string()).stdout(theirs.try_clone().unwrap()).stderr(theirs);
    let mut child = command.spawn().unwrap();
    drop(command);
    let mut printed = Vec::new();
    // A terminal's end is an error, not an end of file.
    File::from(ours).read_to_end(&mut printed).unwrap_err();
    let printed = String::from_utf8(printed).unwrap().replace('\r', "");
    assert!(child.wait().unwrap().success(), "{printed}");
    printed
}

#[test]
fn without_flags_a_terminal_of_any_width_gets_one_screen() {
    for columns in [60, 80, 100, 200] {
        let screen = on_terminal(&Scratch::new(), "analyze --example", columns);
        let is_report = |line: &&str| !line.starts_with("That was simulated");
        assert!(screen.lines().count() <= 50, "{screen}");
        assert!(screen.lines().filter(is_report).all(|line| line.chars().count() <= columns), "{screen}");
        for words in ["Simulated", "matrix_multiply", "Bound by", "▲ ", "Next rpc ", "--all"] {
            assert!(screen.contains(words), "no `{words}` in:\n{screen}");
        }
        assert!(columns < 80 || screen.contains(" TFLOP/s") && screen.contains("B/s"), "{screen}");
    }
}

#[test]
fn a_pipe_and_all_get_every_table() {
    let scratch = two_kernels();
    assert!(!on_terminal(&scratch, "analyze w", 120).contains("17.1.2"));
    assert!(on_terminal(&scratch, "analyze w --all", 120).contains("17.1.2"));
    scratch.rpc("analyze w").exits(0).prints("17.1.2").prints("11000.00");
}

#[test]
fn numbers_get_the_unit_that_suits_them_unless_a_flag_says_otherwise() {
    let scratch = two_kernels();
    for (flags, text) in
        [("", "11.0 µs"), ("-b 0", "11.0 µs"), ("-t ns", "11000.00 ns"), ("-b 0 --decimal 1", "11000.0 ")]
    {
        let screen = on_terminal(&scratch, &format!("analyze w {flags}"), 160);
        assert!(screen.contains(text), "{flags}: {screen}");
    }
}
