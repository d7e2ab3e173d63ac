//! Text rules that every output shares.

/// Spells out characters that would move a terminal's cursor or reorder its text, so that users' text stays text.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// A title as an identifier: lower case, with `_` for each run of other characters.
pub fn key(title: &str) -> String {
    let words = title.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_lowercase()
}

/// `1 pass`, `2 passes`: for nouns whose plural is regular.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    let ending = match count.as_str() {
        "1" => "",
        _ if noun.ends_with('s') || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// `text` as one word of a shell command.
pub fn shell_word(text: &str) -> String {
    let plain = |character: char| character.is_ascii_alphanumeric() || "_-./:=,@%+".contains(character);
    if !text.is_empty() && text.chars().all(plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// Adds one cell to a line of CSV.
pub fn push_csv_text(line: &mut String, text: &str) {
    // A spreadsheet runs such a cell as a formula, even in quotes.
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    // In some locales a semicolon or a tab ends a cell.
    if text.bytes().any(|byte| matches!(byte, b',' | b'"' | b';' | b'\t' | b'\n' | b'\r')) {
        line.extend(["\"", guard, &text.replace('"', "\"\""), "\""]);
    } else {
        line.extend([guard, text]);
    }
}

/// It has no width. After `@`, `#` or `:` it stops a mention, a reference to an issue, an emoji or a link.
const WORD_JOINER: &str = "&#8288;";

/// Markdown text for anywhere in a line but its start.
pub fn escape_markdown(text: &str) -> String {
    let text = escape_controls(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let in_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        if "\\`*[]<>|~&$".contains(character) || character == '_' && !in_word {
            escaped.push('\\');
        }
        escaped.push(character);
        let is_live = match character {
            '@' | '#' => true,
            ':' => !before.ends_with(':') && after.starts_with(|next: char| next != ' ' && next != ':'),
            '.' => before.ends_with("www"),
            _ => false,
        };
        if is_live {
            escaped.push_str(WORD_JOINER);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_become_visible_and_letters_stay() {
        assert_eq!(escape_controls("a\u{1b}[2J\n\u{202e}é"), "a\\u{1b}[2J\\n\\u{202e}é");
    }

    #[test]
    fn a_key_has_one_underscore_for_each_run_of_other_characters() {
        assert_eq!(key("L2-Fabric Read Stall (PCIe)"), "l2_fabric_read_stall_pcie");
    }

    #[test]
    fn only_one_of_a_thing_is_singular() {
        let texts = [counted(1, "pass"), counted(2, "pass"), counted(0, "kernel"), counted(11, "launch")];
        assert_eq!(texts, ["1 pass", "2 passes", "0 kernels", "11 launches"]);
    }

    #[test]
    fn a_shell_word_cannot_end_its_quotes() {
        assert_eq!(shell_word("runs/a.1"), "runs/a.1");
        assert_eq!(shell_word("it's $(x)"), r"'it'\''s $(x)'");
    }
}
