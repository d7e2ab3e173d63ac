//! Patterns in which `*` stands for any text and `?` for any one character.

pub fn matches(mut pattern: &str, mut text: &str) -> bool {
    // Only the last `*` ever needs to take more.
    let mut retry = None;
    loop {
        let (mut wanted, mut found) = (pattern.chars(), text.chars());
        match (wanted.next(), found.next()) {
            (None, None) => return true,
            (Some('*'), _) => (pattern, retry) = (wanted.as_str(), Some((wanted.as_str(), text))),
            (Some(a), Some(b)) if a == b || a == '?' => (pattern, text) = (wanted.as_str(), found.as_str()),
            _ => {
                let Some((after_star, from)) = retry else { return false };
                let Some(taken) = from.chars().next() else { return false };
                (pattern, text) = (after_star, &from[taken.len_utf8()..]);
                retry = Some((pattern, text));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_pattern_covers_the_whole_text() {
        for (pattern, text) in [("*", ""), ("*mm", "aten::addmm"), ("a*b*c", "abbcbc"), ("?x", "éx"), ("[1]", "[1]")] {
            assert!(matches(pattern, text), "{pattern}");
        }
        for (pattern, text) in [("mm", "aten::mm"), ("*mm", "mm_out"), ("?", ""), ("a*b*c", "acb"), ("", "a")] {
            assert!(!matches(pattern, text), "{pattern}");
        }
    }
}
