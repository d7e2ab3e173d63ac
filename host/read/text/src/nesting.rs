//! Refuses YAML that nests too deeply before it is parsed, since the parser's time grows with the square of the depth.

use std::fmt::{self, Display};

const MOST_OPEN_BRACKETS: usize = 200;

#[derive(Debug, PartialEq)]
pub struct TooDeep;

impl Display for TooDeep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "more than {MOST_OPEN_BRACKETS} brackets are open at once, which is the limit")
    }
}

/// A bracket within quotes or a comment closes only one that was opened there too.
pub fn check_yaml_nesting(text: &str) -> Result<(), TooDeep> {
    let (mut open, mut previous) = (0, b'\n');
    // What ends the current quotes or comment, and how many brackets were open where it began.
    let mut aside: Option<(u8, usize)> = None;
    for byte in text.bytes() {
        let is_escaped = previous == b'\\';
        let starts_value = previous.is_ascii_whitespace() || b"[{,:'".contains(&previous);
        match (byte, aside) {
            (b'[' | b'{', _) => open += 1,
            (b']' | b'}', _) if open > aside.map_or(0, |(_, before)| before) => open -= 1,
            (b'"', Some((b'"', _))) if is_escaped => {}
            (b'\r', Some((b'\n', _))) => aside = None,
            (_, Some((end, _))) if byte == end => aside = None,
            (b'"' | b'\'', None) if starts_value => aside = Some((byte, open)),
            (b'#', None) if previous.is_ascii_whitespace() => aside = Some((b'\n', open)),
            _ => {}
        }
        if open > MOST_OPEN_BRACKETS {
            return Err(TooDeep);
        }
        previous = if is_escaped && byte == b'\\' { b'_' } else { byte };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closing_brackets_in_quotes_and_comments_hide_no_depth() {
        for level in ["[", "{a: ", "[\"]\", ", "['it''s ]', ", "[\"\\\"]\", ", "[ # ]\n"] {
            assert_eq!(check_yaml_nesting(&level.repeat(200)), Ok(()), "{level}");
            assert_eq!(check_yaml_nesting(&level.repeat(201)), Err(TooDeep), "{level}");
        }
    }

    #[test]
    fn a_long_flat_file_passes() {
        let entry = "- {value: \"X[3]\", path: \"a\\\\\", about: the waves' [own] time, b: ['x', y]}  # it's [so]\n";
        assert_eq!(check_yaml_nesting(&entry.repeat(1000)), Ok(()));
    }
}
