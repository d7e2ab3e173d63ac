//! Finds a table's header and separator, below any title.

use super::Records;
use crate::limits;

const SEPARATORS: [u8; 4] = [b'|', b'\t', b';', b','];

#[derive(Debug, Clone)]
pub struct Header {
    pub names: Vec<String>,
    /// Each name's [`key`].
    pub keys: Vec<String>,
    pub separator: u8,
}

/// A name without what people and programs change in it: letter case, spaces and punctuation.
pub fn key(name: &str) -> String {
    let mut key = name.to_ascii_lowercase();
    key.retain(|c| c.is_ascii_alphanumeric());
    key
}

impl Header {
    /// The first line that `accepts` takes for a header, and where that line ends.
    pub(super) fn find(text: &[u8], accepts: impl Fn(&Header) -> bool) -> Option<(Self, usize)> {
        let mut end = 0;
        let lines = text.split_inclusive(|&byte| byte == b'\n' || byte == b'\r').map(|line| {
            end += line.len();
            (line, end)
        });
        let mut filled = lines.filter(|(line, _)| !line.trim_ascii().is_empty()).take(limits::TITLE_LINES + 1);
        filled.find_map(|(line, end)| Some((Self::split(line).filter(&accepts)?, end)))
    }

    fn split(line: &[u8]) -> Option<Self> {
        // A header that has lost its end can run on into a record's quoted name.
        if memchr::memchr_iter(b'"', line).count() % 2 == 1 {
            return None;
        }
        let separator = SEPARATORS.into_iter().max_by_key(|&byte| memchr::memchr_iter(byte, line).count())?;
        let mut records = Records::new(line, separator);
        let record = records.advance()?;
        let mut names: Vec<_> = (0..record.width()).map(|field| record.text(field).into_owned()).collect();
        while names.pop_if(|name| name.is_empty()).is_some() {}
        Some(Self { keys: names.iter().map(|name| key(name)).collect(), names, separator })
    }

    /// The column of the first of these keys that the table has.
    pub fn position(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().find_map(|wanted| self.keys.iter().position(|key| key == wanted))
    }

    pub fn has(&self, key: &str) -> bool {
        self.position(&[key]).is_some()
    }
}
