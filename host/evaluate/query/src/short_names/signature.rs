//! A kernel's name, demangled and without what says nothing about it.

use std::fmt;

/// How the tools of various ages mark a kernel descriptor's symbol.
const DESCRIPTOR_SUFFIXES: [&str; 3] = [" [clone .kd]", " (.kd)", ".kd"];
const ANONYMOUS: &str = "(anonymous namespace)::";
/// Back-references let a short mangled name stand for an endless one.
const LONGEST_DEMANGLED: usize = 1 << 16;

pub struct Signature {
    pub qualified: String,
    /// Without namespaces.
    pub bare: String,
}

impl Signature {
    pub fn of(name: &str) -> Self {
        let symbol = DESCRIPTOR_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
        let demangled = symbol.starts_with("_Z").then(|| demangle(symbol).or_else(|| outline(symbol))).flatten();
        let text = demangled.as_deref().unwrap_or(symbol);
        let qualified = text.strip_prefix("void ").unwrap_or(text).replace(ANONYMOUS, "").replace(" >", ">");
        Self { bare: without_namespaces(&qualified), qualified }
    }

    pub fn qualified_head(&self) -> &str {
        without_parameters(&self.qualified)
    }

    pub fn bare_head(&self) -> &str {
        without_parameters(&self.bare)
    }
}

pub fn is_identifier(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn without_parameters(text: &str) -> &str {
    if !text.ends_with(')') {
        return text;
    }
    let mut depth = 0;
    let opening = text.bytes().rposition(|byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0
    });
    &text[..opening.filter(|&at| at > 0).unwrap_or(text.len())]
}

fn without_namespaces(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    for piece in text.split_inclusive("::") {
        match piece.strip_suffix("::") {
            Some(scope) if scope.ends_with(is_identifier) && !scope.ends_with(" const") => {
                bare += scope.trim_end_matches(is_identifier);
            }
            _ => bare += piece,
        }
    }
    bare
}

fn demangle(symbol: &str) -> Option<String> {
    struct Bounded(String);
    impl fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text;
            if self.0.len() > LONGEST_DEMANGLED { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let mut text = Bounded(String::new());
    cpp_demangle::Symbol::new(symbol).ok()?.structured_demangle(&mut text, &Default::default()).ok()?;
    Some(text.0)
}

/// For a mangling too new for the demangler: the function, and as its arguments the other identifiers and codes.
fn outline(symbol: &str) -> Option<String> {
    let mut rest = symbol.strip_prefix("_Z")?.trim_start_matches(['N', 'L']);
    let mut scopes = Vec::new();
    while let Some(identifier) = take_identifier(&mut rest) {
        scopes.push(identifier);
    }
    let function = scopes.pop()?;
    let mut arguments = Vec::new();
    while !rest.is_empty() {
        match take_identifier(&mut rest) {
            Some(identifier) => arguments.push(identifier),
            None => {
                // The digits of a literal (`Li256E`) or a back-reference (`S3_`) are not a length.
                let digits = rest.find(|character: char| !character.is_ascii_digit()).unwrap_or(rest.len());
                let end = rest[digits..].find(|character: char| character.is_ascii_digit());
                let (code, after) = rest.split_at(end.map_or(rest.len(), |end| digits + end));
                arguments.push(code);
                rest = after;
            }
        }
    }
    Some(format!("{function}<{}>", arguments.join(" ")))
}

/// Takes `4host` from the start of `text`, and gives `host`.
fn take_identifier<'a>(text: &mut &'a str) -> Option<&'a str> {
    let (digits, rest) = text.split_at(text.find(|character: char| !character.is_ascii_digit())?);
    let (identifier, after) = rest.split_at_checked(digits.parse().ok()?)?;
    let is_code = identifier.is_empty()
        || rest.starts_with(['E', '_']) && !rest.starts_with("__") && !rest.starts_with("_GLOBAL");
    (!is_code).then(|| {
        *text = after;
        identifier
    })
}
