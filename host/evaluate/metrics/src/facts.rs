//! A machine's facts after the user's corrections and the pack's rules.

use regex::RegexBuilder;
use rpc_model::pack::{FactDeclaration, FactKind};
use rpc_model::values::{Missing, MissingKind};
use rpc_model::{InputError, Machine, Note, listed, printable};

use crate::Definitions;
use crate::definitions::FactRule;
use crate::evaluate::constant;

const LARGEST_DIMENSION: f64 = 4096.0;

#[derive(Debug, Clone)]
pub struct Facts {
    machine: Machine,
    declared: Vec<FactDeclaration>,
    /// What the rules repaired.
    pub notes: Vec<Note>,
}

impl Facts {
    /// `corrections` are the user's: no rule changes them.
    pub fn resolve(definitions: &Definitions, machine: &Machine, corrections: &Machine) -> Result<Self, InputError> {
        let mut facts =
            Self { machine: machine.clone(), declared: definitions.pack().facts.clone(), notes: Vec::new() };
        for (name, text) in corrections.iter() {
            facts.correct(name, text.unwrap_or_default()).map_err(|error| error.at("--specs-correction"))?;
        }
        for rule in &definitions.fact_rules {
            if corrections.get(&rule.source.fact).is_none() {
                facts.apply(definitions, rule)?;
            }
        }
        Ok(facts)
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn declaration(&self, name: &str) -> Option<&FactDeclaration> {
        self.declared.iter().find(|fact| fact.name == name)
    }

    /// Where the pack declares the fact, which is where it is listed.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.declared.iter().position(|fact| fact.name == name)
    }

    pub fn number(&self, name: &str) -> Result<f64, Missing> {
        let kind = self.declaration(name).map(|fact| fact.kind);
        let least = if kind == Some(FactKind::Number) { f64::NEG_INFINITY } else { 0.0 };
        let state = match self.machine.get(name).map(|text| (text, text.trim().parse::<f64>())) {
            Some((_, Ok(number))) if number.is_finite() && number > least => return Ok(number),
            Some((text, _)) => printable(text),
            None => "not recorded".to_owned(),
        };
        let kind = if kind == Some(FactKind::Frequency) { MissingKind::ClockUnknown } else { MissingKind::FactUnknown };
        Err(Missing { kind, reason: format!("{name} is {state}") })
    }

    /// How many indices a dimension has on this machine.
    pub fn dimension_size(&self, definitions: &Definitions, dimension: &str) -> Result<u32, Missing> {
        let impossible = |what| Missing { kind: MissingKind::FactUnknown, reason: format!("{dimension} has {what}") };
        let formula = definitions.dimension_size(dimension).ok_or_else(|| impossible("no definition".to_owned()))?;
        match constant(definitions, self, formula)? {
            size if (1.0..=LARGEST_DIMENSION).contains(&size) => Ok(size as u32),
            size => Err(impossible(format!("an impossible size, {size}"))),
        }
    }

    /// The one warning about all the unknown facts that were needed.
    pub fn warning_about<'a>(&self, needed: impl IntoIterator<Item = &'a str>) -> Option<Note> {
        let (mut states, mut examples) = (Vec::new(), Vec::new());
        for name in needed {
            let Err(missing) = self.number(name) else { continue };
            let example = self.declaration(name).and_then(|fact| fact.example.as_deref()).unwrap_or("VALUE");
            states.push(missing.reason);
            examples.push(format!("{name}:{example}"));
        }
        let (them, values) = if states.len() == 1 { ("it", "value") } else { ("them", "values") };
        let cause = format!("{}, so values that depend on {them} are N/A", states.join(" and "));
        let remedy =
            format!("Pass your GPU's {values}, as in --specs-correction {} (only an example).", examples.join(","));
        (!states.is_empty()).then(|| self.about_source(InputError::new(cause, remedy)))
    }

    fn about_source(&self, message: InputError) -> Note {
        Note::warning(InputError { file: self.machine.source.clone(), ..message }.to_string())
    }

    fn correct(&mut self, name: &str, text: &str) -> Result<(), InputError> {
        let recorded = self.machine.iter().map(|(name, _)| name);
        let mut known: Vec<_> = self.declared.iter().map(|fact| fact.name.as_str()).chain(recorded).collect();
        if name != Machine::ARCH && !known.contains(&name) {
            known.sort_unstable();
            known.dedup();
            let remedy = match rpc_model::closest(name, known.iter().copied()) {
                Some(closest) => format!("Did you mean `{closest}`?"),
                None => format!("Use one of {}.", listed(known, 60)),
            };
            return Err(InputError::new(format!("unknown fact `{}`", printable(name)), remedy));
        }
        self.machine.set(name, text);
        match self.declaration(name) {
            Some(fact) if fact.kind != FactKind::Text && self.number(name).is_err() => {
                let unit = fact.unit.as_ref().map(|unit| format!(", in {unit}")).unwrap_or_default();
                Err(InputError::new(
                    format!("{name} cannot be `{}`", printable(text)),
                    format!("Give a positive number{unit}."),
                ))
            }
            _ => Ok(()),
        }
    }

    fn apply(&mut self, definitions: &Definitions, rule: &FactRule) -> Result<(), InputError> {
        let name = &rule.source.fact;
        let recorded = self.number(name).ok();
        let holds = |condition| constant(definitions, self, condition).is_ok_and(|truth| truth != 0.0);
        if (recorded.is_some() && !rule.source.repair) || !rule.when.iter().all(holds) {
            return Ok(());
        }
        let Ok(value) = constant(definitions, self, &rule.value) else { return Ok(()) };
        if recorded == Some(value) || !self.matches(rule)? {
            return Ok(());
        }
        if let Some(recorded) = recorded {
            let remedy = format!("{} To keep it, pass --specs-correction {name}:{recorded}.", rule.source.why);
            self.notes.push(
                self.about_source(InputError::new(format!("repaired {name} from {recorded} to {value}"), remedy)),
            );
        }
        self.machine.set(name, value.to_string());
        Ok(())
    }

    fn matches(&self, rule: &FactRule) -> Result<bool, InputError> {
        for pattern in &rule.source.patterns {
            let regex = RegexBuilder::new(&pattern.regex).size_limit(1 << 20).build().map_err(|error| {
                InputError::new(format!("bad regular expression: {error}"), "Correct it.")
                    .in_file(&rule.source.value.file)
                    .at(format!("rule for {}", rule.source.fact))
            })?;
            if !self.machine.get(&pattern.fact).is_some_and(|text| regex.is_match(text)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
