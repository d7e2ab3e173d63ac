//! A kernel's name, demangled and without what says nothing about it.

use rpc_tool_protocol::{demangle, without_descriptor_suffix};

const ANONYMOUS: &str = "(anonymous namespace)::";

pub struct Signature {
    pub qualified: String,
    /// Without namespaces.
    pub bare: String,
}

impl Signature {
    pub fn of(name: &str) -> Self {
        let text = demangle(without_descriptor_suffix(name));
        let qualified = text.strip_prefix("void ").unwrap_or(&text).replace(ANONYMOUS, "").replace(" >", ">");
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
