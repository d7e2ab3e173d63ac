//! A machine's facts after the user's corrections and the pack's rules.

use rpc_model::pack::{FactDeclaration, FactKind};
use rpc_model::values::{Missing, MissingKind};
use rpc_model::{InputError, Machine, Note, listed, printable};

use crate::Definitions;

#[derive(Debug, Clone)]
pub struct Facts {
    pub(crate) machine: Machine,
    declared: Vec<FactDeclaration>,
    /// What the rules repaired.
    pub notes: Vec<Note>,
}

impl Facts {
    pub(crate) fn corrected(
        definitions: &Definitions,
        machine: &Machine,
        corrections: &Machine,
    ) -> Result<Self, InputError> {
        let mut facts =
            Self { machine: machine.clone(), declared: definitions.pack().facts.clone(), notes: Vec::new() };
        for (name, text) in corrections.iter() {
            facts.correct(name, text.unwrap_or_default()).map_err(|error| error.at("--specs-correction"))?;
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

    pub(crate) fn about_source(&self, message: InputError) -> Note {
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
}
