//! Chooses which words of a long name to keep.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::signature::{Signature, is_identifier};
use super::{LONGEST, groups};

/// In bytes. Of a longer word, only a part is kept.
const LONGEST_WORD: usize = 40;
const SHORTEST_PART: usize = 12;
/// Words further into a name than this are kept only where they tell it from another.
const WORDS_CONSIDERED: usize = 48;
/// These words distinguish nothing, since most of PyTorch's kernels have them in their names.
const FILLER: [&str; 7] = [
    "TensorIteratorBase",
    "TensorIterator",
    "TensorBase",
    "gpu_kernel_impl",
    "gpu_kernel_impl_nocast",
    "func_wrapper_t",
    "default_config",
];

/// A part of a name, in bytes.
type Span = Range<usize>;

struct Name<'a> {
    text: &'a str,
    /// Without the parameters.
    head: &'a str,
    /// Otherwise it is one long identifier, such as a generated GEMM's, whose words are between underscores.
    is_template: bool,
}

/// A name of at most [`LONGEST`] characters for each signature. Few of them, if any, are alike.
pub fn elided(signatures: &[Signature]) -> Vec<String> {
    let name_of = |signature| {
        let head = Signature::bare_head(signature);
        Name { text: &signature.bare, head, is_template: head.contains('<') }
    };
    let names: Vec<Name> = signatures.iter().map(name_of).collect();
    let words: Vec<Vec<Span>> = names.par_iter().map(Name::first_words).collect();
    let mut names_with_word = FxHashMap::<&str, usize>::default();
    for (name, words) in names.iter().zip(&words) {
        words.iter().for_each(|word| *names_with_word.entry(&name.text[word.clone()]).or_default() += 1);
    }

    let elide = |((name, mut words), forks): ((&Name, Vec<Span>), Vec<Span>)| {
        let mut kept = Vec::new();
        let function = (!words.is_empty()).then(|| words.remove(0));
        if name.is_template {
            words.sort_by_key(|word| {
                let word = &name.text[word.clone()];
                if is_telling(word) { names_with_word[word] } else { usize::MAX }
            });
        }
        // The last of these words is the one in which it differs from the most similar name.
        let forks = forks.last().into_iter().chain(forks.iter().take(WORDS_CONSIDERED)).cloned();
        function.into_iter().chain(forks).for_each(|word| name.keep_start(&mut kept, word));
        for word in words {
            let is_wanted = !name.is_template || is_telling(&name.text[word.clone()]) || name.adjoins(&kept, &word);
            if is_wanted && !name.keep(&mut kept, word) && !name.is_template {
                break;
            }
        }
        name.spell(&kept)
    };
    names.par_iter().zip(words).zip(forks(&names)).map(elide).collect()
}

/// Whether it looks like the name of an operation or a type of the program's own.
fn is_telling(word: &str) -> bool {
    word.len() >= 6
        && word.contains(|character: char| character == '_' || character.is_uppercase())
        && !FILLER.contains(&word)
}

/// For each name, the words at which it first differs from another name that began alike.
fn forks(names: &[Name]) -> Vec<Vec<Span>> {
    let mut forks = vec![Vec::new(); names.len()];
    let families = groups(names.iter().map(|name| &name.text[name.word_around(0)]));
    let mut pending: Vec<(Vec<usize>, usize)> = families.into_iter().map(|family| (family, 0)).collect();
    while let Some((family, agreed)) = pending.pop() {
        let first = names[family[0]].text;
        let differs_at = family[1..].iter().fold(first.len(), |bound, &member| {
            let pairs = first.as_bytes()[agreed..bound].iter().zip(&names[member].text.as_bytes()[agreed..]);
            agreed + pairs.take_while(|(one, other)| one == other).count()
        });
        let at = first.floor_char_boundary(differs_at);
        let words: Vec<Span> = family.iter().map(|&member| names[member].word_around(at)).collect();
        let endings = family.iter().zip(&words).map(|(&member, word)| &names[member].text[at..word.end]);
        for branch in groups(endings) {
            let end = words[branch[0]].end;
            if branch.len() < family.len() {
                branch.iter().for_each(|&position| forks[family[position]].push(words[position].clone()));
            }
            if branch.len() > 1 && end > at {
                pending.push((branch.iter().map(|&position| family[position]).collect(), end));
            }
        }
    }
    forks
}

impl Name<'_> {
    fn is_in_word(&self, character: char) -> bool {
        character == '#' || is_identifier(character) && (self.is_template || character != '_')
    }

    /// The word that holds the character at `at`, or else the word before that character and the character.
    fn word_around(&self, at: usize) -> Span {
        let text = self.text;
        let earliest = text.ceil_char_boundary(at.saturating_sub(LONGEST_WORD));
        let mut start = earliest + text[earliest..at].trim_end_matches(|c| self.is_in_word(c)).len();
        if at - start >= LONGEST_WORD - 4 {
            start = text.ceil_char_boundary(at - 6);
        }
        let latest = text.floor_char_boundary(start + LONGEST_WORD).max(at);
        let end = latest - text[at..latest].trim_start_matches(|c| self.is_in_word(c)).len();
        start..end.max(text.ceil_char_boundary(at + 1))
    }

    /// In a template, each only once.
    fn first_words(&self) -> Vec<Span> {
        let (mut words, mut seen, mut at) = (Vec::new(), FxHashSet::default(), 0);
        for _ in 0..4 * WORDS_CONSIDERED {
            let Some(skipped) = self.head.get(at..).and_then(|rest| rest.find(|c| self.is_in_word(c))) else { break };
            let end = self.word_around(at + skipped).end;
            let word = if at == 0 && skipped < 4 { 0..end } else { at + skipped..end };
            if words.len() < WORDS_CONSIDERED && (seen.insert(&self.text[word.clone()]) || !self.is_template) {
                words.push(word);
            }
            at = end;
        }
        words
    }

    fn is_punctuation(&self, between: Span) -> bool {
        between.len() <= 3 && !self.text.get(between).is_some_and(|text| text.contains(|c| self.is_in_word(c)))
    }

    fn adjoins(&self, kept: &[Span], word: &Span) -> bool {
        kept.iter().any(|before| before.end <= word.start && self.is_punctuation(before.end..word.start))
    }

    /// Adds `word` to `kept`, if there is room.
    fn keep(&self, kept: &mut Vec<Span>, word: Span) -> bool {
        let place = kept.partition_point(|other| other.start < word.start);
        kept.insert(place, word);
        let fits = self.spell(kept).chars().count() <= LONGEST;
        if !fits {
            kept.remove(place);
        }
        fits
    }

    /// Adds as much of the start of `word` as there is room for, if that is enough to recognise it.
    fn keep_start(&self, kept: &mut Vec<Span>, word: Span) {
        let shorter = (word.start + SHORTEST_PART..word.end).rev().filter(|&end| self.text.is_char_boundary(end));
        _ = [word.end].into_iter().chain(shorter).any(|end| self.keep(kept, word.start..end));
    }

    fn spell(&self, kept: &[Span]) -> String {
        let (mut short, mut written) = (String::new(), 0);
        for word in kept.iter().filter(|word| !word.is_empty()) {
            if !self.is_punctuation(written..word.start) {
                short += if self.text[written..].starts_with('<') && !short.contains('<') { "<…" } else { "…" };
                written = word.start;
            }
            short += self.text.get(written..word.end).unwrap_or("");
            written = written.max(word.end);
        }
        let rest = &self.text[written..if written <= self.head.len() { self.head.len() } else { self.text.len() }];
        if rest.len() <= 3 {
            return short + rest;
        }
        let closing = match short.contains('<') {
            true if written < self.head.len() => "…>",
            false if rest.starts_with('<') => "<…>",
            _ => "…",
        };
        short + closing
    }
}
