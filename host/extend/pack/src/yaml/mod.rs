//! Reads a pack's YAML files into one typed pack.

mod advice;
mod cases;
mod classes;
mod counters;
mod dispatch_checks;
mod drift;
mod duplicates;
mod entries;
mod facts;
mod folder;
mod memory;
mod metrics;
mod outline;
mod required;
mod roofline;
#[cfg(test)]
mod schema_tests;
mod syntax;
mod tables;

use std::cell::Cell;
use std::marker::PhantomData;
use std::path::Path;

use entries::{Entries, WordOr};
use rpc_model::pack::advice::RuleKind;
use rpc_model::pack::{Formula, Pack};
use rpc_model::{InputError, PackFault, PackFaults, printable};
use serde::Deserialize;

use crate::outline::Node;
use crate::{PackSource, SourceFile, locate};

pub use drift::{ThresholdEntry, ThresholdsFile};
pub use folder::{files_of, parse_folder, read_folder};

/// The newest `format` that is understood. It rises when keys or functions are added; older ones keep their meaning.
pub const FORMAT: u32 = 3;
/// The JSON Schema of a pack's file.
pub const SCHEMA: &str = include_str!("../../../../../docs/pack.schema.json");

const LARGEST_PACK: usize = 2 << 20;
/// Merging and checking take time in the square of the number of definitions.
const MOST_ENTRIES: usize = 10_000;
const FORMAT_HELP: &str = "See docs/extending/packs.md for the format.";

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, expecting = "the keys of a pack, such as `metrics:`")]
struct PackFile {
    /// Checked first, by [`check_format`].
    format: Option<u32>,
    name: Option<String>,
    version: Option<semver::Version>,
    about: Option<String>,
    extends: Option<String>,
    adds_to: Option<String>,
    caveat: Option<String>,
    architectures: Vec<String>,
    without: Vec<String>,
    required: Entries<WordOr<required::RequirementEntry>>,
    power_levels: Option<Vec<String>>,
    units: Entries<metrics::UnitEntry>,
    facts: Entries<facts::FactEntry>,
    fact_rules: Vec<facts::RuleEntry>,
    dimensions: Entries<metrics::DimensionEntry>,
    counters: counters::CountersEntry,
    #[serde(rename = "let")]
    lets: Entries<String>,
    normalizers: Entries<String>,
    metrics: Entries<metrics::MetricEntry>,
    panels: Entries<tables::PanelEntry>,
    tables: Entries<tables::TableEntry>,
    sets: Entries<tables::SetEntry>,
    dispatch_checks: Entries<dispatch_checks::CheckEntry>,
    data_checks: Entries<advice::RuleEntry>,
    verdicts: Entries<advice::RuleEntry>,
    advice: Entries<advice::RuleEntry>,
    roofline: Entries<roofline::RoofEntry>,
    benchmarks: Entries<roofline::BenchmarkEntry>,
    /// Read on its own, by [`memory::chart`].
    memory_chart: Option<serde::de::IgnoredAny>,
    stall_tree: Entries<memory::StallEntry>,
    thresholds: Vec<ThresholdEntry>,
    causes: Entries<drift::CauseEntry>,
    instructions: Entries<classes::InstructionEntry>,
    kernel_names: Entries<classes::KernelEntry>,
    tests: Entries<cases::CaseEntry>,
}

/// The file that is being read, as messages name it.
struct Origin<'a>(&'a str);

impl Origin<'_> {
    fn formula(&self, text: String) -> Formula {
        Formula { text, file: self.0.to_owned() }
    }
}

/// Reads a pack from the names and texts of its files. It touches nothing outside its arguments.
pub fn parse_files(files: &[(&str, &str)]) -> Result<PackSource, InputError> {
    read_files(files).map_err(PackFaults::into_error)
}

/// [`parse_files`], with every fault that was found.
pub fn read_files(texts: &[(&str, &str)]) -> Result<PackSource, PackFaults> {
    let files = outlined(texts)?;
    let mut source = PackSource {
        version: semver::Version::new(0, 1, 0),
        about: String::new(),
        architectures: Vec::new(),
        adds_to: None,
        pack: crate::empty(""),
        tests: Vec::new(),
        chart_fault: None,
        files: Vec::new(),
    };
    let mut faults = PackFaults::default();
    duplicates::find(&files, &mut faults);
    for file in &files {
        let mut own = PackFaults::default();
        match deserialize::<PackFile>(&file.text, FORMAT_HELP) {
            Ok(written) => written.add_to(&mut source, file, &mut own),
            // The parser would report the repeated key a second time, and with a worse place.
            Err(_) if duplicates::repeats_a_key(&file.outline) => {}
            Err(fault) => own.push(fault),
        }
        faults.extend(own.into_iter().map(|fault| locate(fault.in_file(&file.name), [file])));
    }
    source.files = files;
    if faults.is_empty()
        && let Err(fault) = settle_identity(&mut source)
    {
        faults.push(locate(fault, &source.files));
    }
    faults.or(source)
}

/// The files, if they are YAML of a size and a format that can be read.
fn outlined(texts: &[(&str, &str)]) -> Result<Vec<SourceFile>, PackFaults> {
    if texts.iter().map(|(_, text)| text.len()).sum::<usize>() > LARGEST_PACK {
        return Err(too_large().into());
    }
    let (bytes_left, mut faults) = (Cell::new(LARGEST_PACK), PackFaults::default());
    let read = |&(name, text): &(&str, &str)| {
        faults.check(&[], || {
            let text = syntax::normalized(text);
            let outline = Node::of(&text, &bytes_left).map_err(|fault| fault.in_file(name))?;
            let file = SourceFile { name: name.to_owned(), text, outline };
            check_format(&file).map_err(|fault| locate(fault.in_file(name), [&file]))?;
            Ok(file)
        })
    };
    let files: Vec<_> = texts.iter().filter_map(read).collect();
    let sections = files.iter().flat_map(|file| &file.outline.children);
    if sections.map(Node::widest).sum::<usize>() > MOST_ENTRIES {
        faults.push(PackFault {
            cause: format!("the pack has over {MOST_ENTRIES} definitions, the limit"),
            ..too_large()
        });
    }
    faults.or(files)
}

fn too_large() -> PackFault {
    PackFault::new("the pack grows past 2 MiB, which is the limit", "Split it into a base and a pack that extends it.")
}

/// Before all else, since the keys of a newer format would be called unknown.
fn check_format(file: &SourceFile) -> Result<(), PackFault> {
    #[derive(Deserialize, Default)]
    struct FormatOnly {
        format: u32,
    }
    if file.outline.child("format").is_none() {
        return Ok(());
    }
    let (format, remedy) = match deserialize::<FormatOnly>(&file.text, FORMAT_HELP)?.format {
        0 => (0, "The first is 1."),
        format if format > FORMAT => (format, "Upgrade rpc."),
        _ => return Ok(()),
    };
    Err(PackFault::new(format!("the pack has format {format}, and this rpc reads up to {FORMAT}"), remedy)
        .under(&["format"]))
}

/// Refuses what cannot name a pack or an architecture. Such a name becomes part of paths and of flags.
pub fn check_name(name: &str) -> Result<(), PackFault> {
    let allowed = |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
    if name.len() <= 64 && name.starts_with(|first: char| first.is_ascii_alphanumeric()) && name.chars().all(allowed) {
        return Ok(());
    }
    let remedy = "Use up to 64 letters, digits, `-`, `_` and `.`, from a letter or a digit.";
    Err(PackFault::new(format!("`{}` cannot be a name", printable(name)), remedy).on(name))
}

fn settle_identity(source: &mut PackSource) -> Result<(), PackFault> {
    if source.adds_to.is_some() && (source.pack.extends.is_some() || !source.architectures.is_empty()) {
        let fault = PackFault::new("an addition has no `extends` or `architectures`", "Remove them, or `adds_to`.");
        return Err(fault.under(&["adds_to"]));
    }
    if !source.pack.name.is_empty() {
        check_name(&source.pack.name).map_err(|fault| fault.under(&["name"]))?;
    } else if let (Some(first), Some(_)) = (source.files.first(), &source.adds_to) {
        source.pack.name = Path::new(&first.name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    } else {
        return Err(PackFault::new("the pack has no name", "Add `name:`, or `adds_to:` with a pack to add to."));
    }
    source.architectures.iter().try_for_each(|name| check_name(name)).map_err(|fault| fault.under(&["architectures"]))
}

fn deserialize<'a, T: Deserialize<'a> + Default>(text: &'a str, help: &str) -> Result<T, PackFault> {
    syntax::read(PhantomData::<Option<T>>, text, help).map(Option::unwrap_or_default)
}

impl PackFile {
    fn add_to(self, source: &mut PackSource, file: &SourceFile, faults: &mut PackFaults) {
        let origin = &Origin(&file.name);
        source.version = self.version.unwrap_or(source.version.clone());
        source.about.extend(self.about);
        source.architectures.extend(self.architectures);
        source.adds_to = self.adds_to.or(source.adds_to.take());
        source.tests.extend(self.tests.checked("tests", faults, cases::case));
        if self.memory_chart.is_some() {
            let chart = memory::chart(&file.text).map_err(|fault| fault.in_file(&file.name));
            source.chart_fault = chart.as_ref().err().cloned();
            source.pack.memory_chart = Some(chart.unwrap_or_else(memory::broken_chart));
        }
        let pack: &mut Pack = &mut source.pack;
        pack.name.extend(self.name);
        pack.extends = self.extends.or(pack.extends.take());
        pack.caveat = self.caveat.or(pack.caveat.take());
        pack.format = pack.format.max(self.format.unwrap_or_default());
        pack.power_levels = self.power_levels.or(pack.power_levels.take());
        pack.without.extend(self.without);
        pack.required.extend(self.required.checked("required", faults, required::requirement));
        pack.units.extend(self.units.map(metrics::unit));
        pack.facts.extend(self.facts.map(facts::declaration));
        pack.fact_rules.extend(self.fact_rules.into_iter().map(|rule| facts::rule(rule, origin)));
        pack.dimensions.extend(self.dimensions.map(|name, entry| metrics::dimension(name, entry, origin)));
        crate::inherit::merge_counters(&mut pack.counters, self.counters.into());
        pack.lets.extend(self.lets.map(|name, text| metrics::named_formula(name, text, origin)));
        pack.normalizers.extend(self.normalizers.map(|name, text| metrics::named_formula(name, text, origin)));
        for (metric, requirement) in
            self.metrics.checked("metrics", faults, |name, it| metrics::metric(name, it, origin))
        {
            pack.metrics.push(metric);
            pack.required.extend(requirement);
        }
        pack.panels.extend(self.panels.checked("panels", faults, tables::panel));
        pack.tables.extend(self.tables.checked("tables", faults, tables::table));
        pack.sets.extend(self.sets.map(tables::set));
        dispatch_checks::add(pack, self.dispatch_checks, origin, faults);
        advice::add(pack, RuleKind::DataCheck, self.data_checks, origin, faults);
        advice::add(pack, RuleKind::Verdict, self.verdicts, origin, faults);
        advice::add(pack, RuleKind::Advice, self.advice, origin, faults);
        for (index, entry) in self.thresholds.iter().enumerate() {
            pack.thresholds.extend(faults.check(&["thresholds", &index.to_string()], || Ok(entry.of_pack()?)));
        }
        drift::add_causes(pack, self.causes, origin);
        pack.roofs.extend(self.roofline.checked("roofline", faults, roofline::roof));
        pack.benchmarks.extend(self.benchmarks.checked("benchmarks", faults, roofline::benchmark));
        pack.stall_tree.extend(self.stall_tree.checked("stall_tree", faults, memory::stall_node));
        pack.instructions.extend(self.instructions.checked("instructions", faults, classes::instruction));
        pack.kernel_names.extend(self.kernel_names.map(classes::kernel));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        parse_files(&[("a.yaml", text)]).unwrap_err().to_string()
    }

    #[test]
    fn table_ids_keep_their_trailing_zeros() {
        let source = parse_files(&[("a.yaml", "name: p\ntables:\n  18.10: {title: A}\n  18.1: {title: B}")]).unwrap();
        assert_eq!(source.pack.tables.iter().map(|table| table.id.as_str()).collect::<Vec<_>>(), ["18.10", "18.1"]);
    }

    #[test]
    fn crlf_and_an_empty_file_change_nothing() {
        let clean = parse_files(&[("a.yaml", "name: p\nlet:\n  x: 1 +\n    2\n")]).unwrap();
        let saved = [("a.yaml", "name: p\r\nlet:\r\n  x: 1 +\r\n    2\r\n"), ("b.yaml", ""), ("c.yaml", "# c")];
        assert_eq!(clean.pack, parse_files(&saved).unwrap().pack);
    }

    #[test]
    fn a_name_defined_twice_is_refused_with_both_places() {
        assert_eq!(
            refusal("name: p\nlet: {x: 1, x: 2}"),
            "a.yaml: line 2, column 13: `x` is already defined in a.yaml, line 2. Remove one of the two."
        );
        for (first, second) in [
            ("let: {x: 1}", "let: {x: 2}"),
            ("version: 1.0.0", "version: 2.0.0"),
            ("counters: {events: {A: 1}}", "counters: {events: {A: 2}}"),
            ("counters: {blocks: {B: {slots: 1}}}", "counters: {blocks: {B: {slots: 2}}}"),
            ("advice: {a-b: {when: 1}}", "verdicts: {a/b: {when: 1}}"),
        ] {
            let error = parse_files(&[("a.yaml", &format!("name: p\n{first}")), ("b.yaml", second)]).unwrap_err();
            assert!(
                error.to_string().starts_with("b.yaml: line 1") && error.cause.ends_with("a.yaml, line 2"),
                "{error}"
            );
        }
    }

    #[test]
    fn a_slip_of_the_hand_is_refused_with_its_place_and_its_remedy() {
        for (text, place, remedy) in [
            ("metrics:\n  a.b:\n    valeu: 1", "line 4, column 5", "Did you mean `value`?"),
            ("tables: {1.1: {columns: [avg, medain]}}", "line 2, column 31", "Did you mean `median`?"),
            ("metrics: {a.b: {value: max(A, B)}}", "line 2, column 31", "put quotes around"),
            ("metrics: {a.b: {value: A[channel]}}", "line 2, column 25", "put quotes around"),
            ("metrics:\n\ta.b: {}", "line 3, column 1", "Indent with spaces."),
            ("\u{a0}\u{a0}about: A", "line 2, column 1", "Type a plain space."),
            ("about:\u{a0}A\nlet: {}", "line 2, column 7", "Type a plain space."),
            ("about: Note: this", "line 2, column 12", "a text that has a colon"),
            ("panels:\n  017: {title: A}", "line 3, column 3", "such as 17"),
            ("architectures: [gfx1, ../up]", "line 2, column 23", "letters, digits"),
        ] {
            let message = refusal(&format!("name: p\n{text}"));
            assert!(message.starts_with(&format!("a.yaml: {place}: ")) && message.contains(remedy), "{message}");
        }
    }

    #[test]
    fn a_newer_format_asks_for_a_newer_rpc_and_not_for_other_keys() {
        assert!(refusal("name: p\nlater_key: 1\nformat: 4").ends_with("reads up to 3. Upgrade rpc."));
        assert!(parse_files(&[("a.yaml", "format: 1\nname: p")]).is_ok());
    }

    #[test]
    fn text_that_would_take_long_to_read_is_refused() {
        let aliases = format!("name: p\nabout: &a {}\nwithout: [{}]", "x".repeat(100_000), "*a, ".repeat(100));
        assert!(refusal(&aliases).contains("past 2 MiB"));
        assert!(refusal(&format!("tables: {{1.1: {{rows: [{}]}}}}", "a, ".repeat(10_001))).contains("over 10000"));
        assert!(refusal(&"[".repeat(1 << 20)).contains("brackets are open"));
        assert!(refusal(&"#".repeat(LARGEST_PACK + 1)).contains("past 2 MiB"));
    }
}
