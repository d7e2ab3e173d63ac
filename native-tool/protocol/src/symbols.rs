//! Kernels' symbols as people read them.

use std::fmt;

/// How the tools of various ages mark the symbol of a kernel's descriptor.
const DESCRIPTOR_SUFFIXES: [&str; 3] = [" [clone .kd]", " (.kd)", ".kd"];
/// With back-references, a short symbol can stand for a name of any length.
const LONGEST_DEMANGLED: usize = 1 << 16;

/// The name of a kernel, from the name of its descriptor.
pub fn without_descriptor_suffix(name: &str) -> &str {
    DESCRIPTOR_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

/// The C++ name of a symbol, or the symbol itself if it has none that the demangler knows.
pub fn demangle(symbol: &str) -> String {
    let parsed = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok()).flatten();
    let mut name = BoundedText(String::new());
    match parsed.map(|parsed| parsed.structured_demangle(&mut name, &Default::default())) {
        Some(Ok(())) => name.0,
        _ => symbol.to_owned(),
    }
}

struct BoundedText(String);

impl fmt::Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text;
        if self.0.len() > LONGEST_DEMANGLED { Err(fmt::Error) } else { Ok(()) }
    }
}
