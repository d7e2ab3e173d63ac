//! Keeps the parts of a rule's advice that are for the language in which a kernel was written.
//!
//! Advice starts with what holds for every language. A sentence that opens with a label, such as `Triton: `, starts a
//! part that runs to the next label.

const LANGUAGES: [&str; 3] = ["HIP", "Triton", "OpenMP"];
/// A kernel of an OpenMP compiler always shows that in its name, so one of unknown origin is among these.
const UNMARKED_LANGUAGES: [&str; 2] = ["HIP", "Triton"];

/// The whole text, if it has nothing for that language.
pub fn advice_for(text: &str, language: Option<&str>) -> String {
    let is_wanted = |label: &str| language.map_or(UNMARKED_LANGUAGES.contains(&label), |language| language == label);
    let (mut kept, mut keeps) = (String::new(), true);
    for sentence in text.split_inclusive(". ") {
        if let Some((label, _)) = sentence.split_once(": ").filter(|(label, _)| LANGUAGES.contains(label)) {
            keeps = is_wanted(label);
        }
        kept.extend(keeps.then_some(sentence));
    }
    if kept.is_empty() { text.to_owned() } else { kept.trim_end().to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_gets_the_general_advice_and_that_of_its_language() {
        let text = "Tile it. Note: twice. HIP: use LDS. Pad it. Triton: tl.dot. OpenMP: collapse.";
        assert_eq!(advice_for(text, Some("OpenMP")), "Tile it. Note: twice. OpenMP: collapse.");
        assert_eq!(advice_for(text, Some("HIP")), "Tile it. Note: twice. HIP: use LDS. Pad it.");
        assert_eq!(advice_for(text, None), "Tile it. Note: twice. HIP: use LDS. Pad it. Triton: tl.dot.");
        assert_eq!(advice_for("HIP: use LDS.", Some("Triton")), "HIP: use LDS.");
    }
}
