//! What a plugin says about itself, read from a custom section without compiling it.

use std::fmt::{self, Display};
use std::io::{Read, Seek};
use std::str::FromStr;

use rpc_model::text::escape_controls;
use rpc_model::{InputError, closest, listed, printable};
use rpc_pack::{API_VERSION, MANIFEST_SECTION};
use semver::{Version, VersionReq};
use serde::Deserialize;
use serde_yaml::Value;

use crate::calls::OptionValue;
use crate::sections;

/// Every command reads every manifest, and the cost of the worst YAML grows with the square of its size.
pub(crate) const LARGEST: usize = 16 << 10;
const LONGEST_WORD: usize = 64;
const FIELDS: &[&str] = &[
    "name",
    "kind",
    "version",
    "api",
    "about",
    "options",
    "architectures",
    "output",
    "panels",
    "default",
    "input",
    "scopes",
    "reads",
    "keeps",
    "metrics",
];
const INNER_FIELDS: [(&str, &[&str]); 4] = [
    ("metrics", &["name", "title", "about", "unit", "formula", "table"]),
    ("options", &["name", "type", "about", "default", "choices", "min", "max"]),
    ("output", &["to", "extension"]),
    ("panels", &["id", "title", "alias"]),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Pack,
    Analysis,
    Writer,
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Pack, Kind::Analysis, Kind::Writer];
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Kind::Pack => "pack",
            Kind::Analysis => "analysis",
            Kind::Writer => "writer",
        })
    }
}

impl FromStr for Kind {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|kind| kind.to_string() == word).ok_or("give pack, analysis or writer")
    }
}

/// Unknown fields are ignored, so that a plugin for a newer `rpc` still gets the message about its API.
#[derive(Debug, Clone, Deserialize)]
pub struct Manifest {
    pub name: String,
    pub kind: Kind,
    pub version: Version,
    /// The versions of `wit/` that it works with.
    pub api: VersionReq,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub options: Vec<OptionSpec>,
    /// Of a pack.
    #[serde(default)]
    pub architectures: Vec<String>,
    /// Of a writer.
    #[serde(default)]
    pub output: OutputSpec,
    /// Of an analysis: `-b` with one of these runs it.
    #[serde(default)]
    pub panels: Vec<PanelSpec>,
    /// Of an analysis: it runs without being asked for.
    #[serde(default)]
    pub default: bool,
    /// Of a default analysis: what a workload must hold for it to run unasked.
    pub input: Option<Input>,
    #[serde(default = "workload_scope")]
    pub scopes: Vec<ScopeKind>,
    /// The analyses whose results it may read.
    #[serde(default)]
    pub reads: Vec<String>,
    /// Of an analysis: the ids of its tables that shards keep, and that it gets back from them or from a saved result.
    #[serde(default)]
    pub keeps: Vec<String>,
    /// Of an analysis: the values that it works out, and shows under stable names.
    #[serde(default)]
    pub metrics: Vec<MetricSpec>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct MetricSpec {
    pub name: String,
    pub title: String,
    pub about: String,
    #[serde(default)]
    pub unit: String,
    /// In words, for `rpc explain`.
    pub formula: String,
    /// The id of the table that shows it.
    pub table: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    PcSamples,
    MarkerRanges,
    /// The code object of some kernel.
    CompiledCode,
    /// A timeline of kernels that counting did not serialise.
    RealTimes,
    ThreadTraces,
}

impl Manifest {
    /// Whether the workload holds its `input`, or the tables that it made of that. None if it names no input.
    pub fn finds_input_in(&self, workload: &rpc_model::Workload) -> Option<bool> {
        let has_tables = || workload.kept_tables.iter().flatten().any(|table| self.keeps.contains(&table.id));
        self.input.map(|input| input.is_in(workload) || has_tables())
    }
}

impl Input {
    pub fn is_in(self, workload: &rpc_model::Workload) -> bool {
        match self {
            Input::PcSamples => workload.samples.is_some(),
            Input::CompiledCode => !workload.compiled.is_empty(),
            Input::MarkerRanges => workload.timelines.iter().any(|timeline| timeline.is_marked()),
            Input::ThreadTraces => workload.timelines.iter().any(|timeline| timeline.thread_trace.is_some()),
            Input::RealTimes => {
                let has_times = (0..workload.dispatches.len()).any(|row| workload.kernel_interval(row).is_some());
                workload.timelines[0].times == rpc_model::timeline::Times::Real && has_times
            }
        }
    }
}

fn workload_scope() -> Vec<ScopeKind> {
    vec![ScopeKind::Workload]
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScopeKind {
    Session,
    Workload,
    Kernel,
}

#[derive(Debug, Clone, Deserialize)]
pub struct PanelSpec {
    pub id: u32,
    pub title: String,
    pub alias: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct OutputSpec {
    pub to: Destination,
    pub extension: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    Stdout,
    #[default]
    File,
    Folder,
}

#[derive(Debug, Clone, Deserialize)]
pub struct OptionSpec {
    pub name: String,
    #[serde(rename = "type")]
    pub of_type: OptionType,
    #[serde(default)]
    pub about: String,
    pub default: Option<String>,
    #[serde(default)]
    pub choices: Vec<String>,
    /// Of an integer or a number.
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OptionType {
    Flag,
    Integer,
    Number,
    Text,
}

/// The part of a manifest that no version of `rpc` will change.
#[derive(Deserialize)]
struct Identity {
    name: String,
    api: VersionReq,
}

fn one_line(text: &str) -> String {
    escape_controls(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// These become parts of paths and of flags.
fn check_word(word: &str, punctuation: &str) -> Result<(), String> {
    let allowed = |character: char| character.is_ascii_alphanumeric() || punctuation.contains(character);
    if word.len() <= LONGEST_WORD && word.starts_with(|c: char| c.is_ascii_alphanumeric()) && word.chars().all(allowed)
    {
        return Ok(());
    }
    Err(format!("`{}` must be at most {LONGEST_WORD} ASCII letters, digits and `{punctuation}`", printable(word)))
}

/// The manifest's YAML, from a component that is `length` bytes long.
pub(crate) fn section_of(mut component: impl Read + Seek, length: u64) -> Result<Vec<u8>, InputError> {
    let mut header = [0; sections::HEADER_BYTES];
    if component.read_exact(&mut header).is_err() || !sections::is_component(&header) {
        let remedy =
            if sections::is_module(&header) { "`rpc plugins install` makes one of it." } else { "Build it again." };
        return Err(InputError::new("it is not a WebAssembly component", remedy));
    }
    let section = sections::find(component, length, MANIFEST_SECTION, LARGEST + 1)
        .map_err(|error| InputError::new(format!("it is damaged: {error}"), "Build or copy it again."))?;
    section.ok_or_else(|| InputError::new("it has no manifest", "Install it with --manifest plugin.yaml."))
}

/// A sentence for each field that this `rpc` does not know, and so ignores.
pub(crate) fn unknown_fields(yaml: &[u8]) -> Vec<String> {
    let manifest: Value = serde_yaml::from_str(&rpc_text::decode(yaml)).unwrap_or_default();
    let mut records = vec![(&manifest, FIELDS)];
    for (field, known) in INNER_FIELDS {
        match &manifest[field] {
            Value::Sequence(items) => records.extend(items.iter().map(|item| (item, known))),
            record => records.push((record, known)),
        }
    }
    let mut sentences = Vec::new();
    for (record, known) in records {
        let keys = record.as_mapping().into_iter().flat_map(|fields| fields.keys()).filter_map(Value::as_str);
        for key in keys.filter(|key| !known.contains(key)) {
            let guess = closest(key, known.iter().copied()).map(|guess| format!(" Did you mean `{guess}`?"));
            sentences.push(format!(
                "the manifest's field `{}` is ignored.{}",
                printable(key),
                guess.unwrap_or_default()
            ));
        }
    }
    sentences
}

impl Manifest {
    pub(crate) fn parse(yaml: &[u8]) -> Result<Self, InputError> {
        let refuse = |cause| InputError::new(format!("its manifest is not valid: {cause}"), "Mend its plugin.yaml.");
        if yaml.len() > LARGEST {
            return Err(refuse(format!("it is larger than {} KiB", LARGEST >> 10)));
        }
        let yaml = &rpc_text::decode(yaml);
        rpc_text::check_yaml_nesting(yaml).map_err(|error| refuse(error.to_string()))?;
        let parsed = serde_yaml::from_str(yaml).map_err(|error| error.to_string()).and_then(Self::checked);
        parsed.or_else(|cause| {
            // Another version of the API may have kinds and types that this one lacks.
            if let Ok(Identity { name, api }) = serde_yaml::from_str(yaml) {
                check_api(&printable(&name), &api)?;
            }
            Err(refuse(cause))
        })
    }

    fn checked(mut self) -> Result<Self, String> {
        let mut words = std::iter::once(&self.name).chain(&self.output.extension).chain(&self.architectures);
        words.try_for_each(|word| check_word(word, "-_."))?;
        for (position, option) in self.options.iter().enumerate() {
            check_word(&option.name, "-_")?;
            if self.options[..position].iter().any(|earlier| earlier.name == option.name) {
                return Err(format!("it has two options called {}", option.name));
            }
            for value in option.default.iter().chain(&option.choices) {
                option.parse(value).map_err(|error| format!("the option {} {}", option.name, error.cause))?;
            }
        }
        for about in self.options.iter_mut().map(|option| &mut option.about).chain([&mut self.about]) {
            *about = one_line(about);
        }
        Ok(self)
    }

    /// Whether only one of the two can be used for something: they have one kind and name, or serve one architecture.
    pub fn competes_with(&self, other: &Self) -> bool {
        self.kind == other.kind && (self.name == other.name || self.architectures.iter().any(|arch| other.serves(arch)))
    }

    pub fn serves(&self, arch: &str) -> bool {
        self.architectures.iter().any(|served| served.eq_ignore_ascii_case(arch))
    }

    /// Says which side to upgrade, if the plugin does not work with this `rpc`.
    pub fn check_api(&self) -> Result<(), InputError> {
        check_api(&format!("{} {}", self.kind, self.name), &self.api)
    }
}

fn check_api(plugin: &str, api: &VersionReq) -> Result<(), InputError> {
    // This rpc serves each earlier minor version too, so `~1.0` stays satisfied.
    if (0..=API_VERSION.minor).any(|minor| api.matches(&Version::new(API_VERSION.major, minor, 0))) {
        return Ok(());
    }
    let wants_newer = api.comparators.iter().any(|bound| {
        let least = Version::new(bound.major, bound.minor.unwrap_or(0), bound.patch.unwrap_or(0));
        !matches!(bound.op, semver::Op::Less | semver::Op::LessEq) && least >= API_VERSION
    });
    let cause = format!("{plugin} needs plugin API {api}, and this rpc has {API_VERSION}");
    Err(InputError::new(cause, if wants_newer { "Upgrade rpc." } else { "Upgrade the plugin." }))
}

impl OptionSpec {
    pub fn parse(&self, text: &str) -> Result<OptionValue, InputError> {
        let refuse =
            |wanted: &str| InputError::new(format!("cannot be `{}`", printable(text)), format!("Give {wanted}."));
        if !self.choices.is_empty() && !self.choices.iter().any(|choice| choice == text) {
            return Err(refuse(&format!("one of {}", listed(&self.choices, 30))));
        }
        match (text.parse::<f64>(), self.min, self.max) {
            (Ok(number), Some(min), _) if number < min => return Err(refuse(&format!("at least {min}"))),
            (Ok(number), _, Some(max)) if number > max => return Err(refuse(&format!("at most {max}"))),
            _ => {}
        }
        match self.of_type {
            OptionType::Flag => text.parse().map(OptionValue::Flag).map_err(|_| refuse("true or false")),
            OptionType::Integer => text.parse().map(OptionValue::Integer).map_err(|_| refuse("a whole number")),
            OptionType::Number => text
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(OptionValue::Number)
                .ok_or_else(|| refuse("a number")),
            OptionType::Text => Ok(OptionValue::Text(text.to_owned())),
        }
    }
}
