//! Disassembles with LLVM's `llvm-objdump`.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use super::{Decoded, PATIENCE};
use crate::probe;

/// Newer compilers use the halves of registers on GPUs for which llvm-objdump does not expect that unless it is told.
const WITH_HALVES: &str = "--mattr=+real-true16";

pub(super) fn disassemble(program: &Path, file: &Path, ranges: &[Range<u64>]) -> io::Result<Decoded> {
    let unknown = |decoded: &Decoded| decoded.values().filter(|text| text.is_none()).count();
    let plain = run(program, None, file, ranges)?;
    let again = (unknown(&plain) > 0).then(|| run(program, Some(WITH_HALVES), file, ranges).ok()).flatten();
    Ok(again.filter(|again| !again.is_empty() && unknown(again) < unknown(&plain)).unwrap_or(plain))
}

fn run(program: &Path, option: Option<&str>, file: &Path, ranges: &[Range<u64>]) -> io::Result<Decoded> {
    let mut decoded = Decoded::new();
    for Range { start, end } in ranges {
        let mut command = Command::new(program);
        command.args(["--disassemble", "--disassemble-zeroes"]).arg(file);
        command.args([format!("--start-address={start}"), format!("--stop-address={end}")]).args(option);
        decoded.extend(probe::output_of(&mut command, PATIENCE)?.lines().filter_map(instruction));
    }
    Ok(decoded)
}

/// For AMD GPUs, a line is `<tab>TEXT // ADDRESS: ENCODING`. What cannot be decoded has a directive as its text.
fn instruction(line: &str) -> Option<(u64, Option<String>)> {
    let (text, comment) = line.strip_prefix('\t')?.split_once("// ")?;
    let address = u64::from_str_radix(comment.split_once(':')?.0, 16).ok()?;
    Some((address, Some(text.trim().to_owned()).filter(|text| !text.starts_with(['.', '<']))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_an_address_and_its_text_unless_it_is_a_label_or_data() {
        let branch = "\ts_cbranch_execz 12   // 000000001620: BF88000C <copy+0x54>";
        assert_eq!(instruction(branch), Some((0x1620, Some("s_cbranch_execz 12".into()))));
        assert_eq!(instruction("\t.long 0xffffffff // 000000001624: FFFFFFFF"), Some((0x1624, None)));
        assert_eq!(instruction("0000000000001600 <copy>:"), None);
    }
}
