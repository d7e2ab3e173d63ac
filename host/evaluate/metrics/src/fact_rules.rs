//! Completes and repairs a machine's facts by the pack's rules.

use regex::{Regex, RegexBuilder};
use rpc_model::{InputError, Machine};

use crate::definitions::FactRule;
use crate::evaluate::constant;
use crate::{Definitions, Facts};

impl Facts {
    /// `corrections` are the user's: no rule changes them.
    pub fn resolve(definitions: &Definitions, machine: &Machine, corrections: &Machine) -> Result<Self, InputError> {
        let mut facts = Self::corrected(definitions, machine, corrections)?;
        for rule in &definitions.fact_rules {
            if corrections.get(&rule.source.fact).is_none() {
                facts.apply(definitions, rule)?;
            }
        }
        Ok(facts)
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
            let regex = compile_pattern(&pattern.regex).map_err(|error| {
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

/// Compiles a pattern of a pack. The error is one line, for a message.
pub fn compile_pattern(pattern: &str) -> Result<Regex, String> {
    RegexBuilder::new(pattern).size_limit(1 << 20).build().map_err(|error| regex_reason(&error))
}

/// What is wrong with a pattern, without the lines that draw it.
pub fn regex_reason(error: &regex::Error) -> String {
    let message = error.to_string();
    message.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.').to_owned()
}
