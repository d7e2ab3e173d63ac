//! Finds formulas that cannot be in their metric's unit.
//!
//! Counters and numbers have no declared unit, so a product's kind is unknown. What can be followed is the kind through
//! sums and comparisons, how often time is a factor, and whether anything could make a fraction a percentage.

use std::collections::HashMap;

use rpc_metrics::formula::{self, Binary, Expr, Property};
use rpc_metrics::{Definitions, Metric, keys_of_formula};
use rpc_model::pack::FactKind;
use rpc_model::values::UnitKind;
use rpc_model::{PackFault, PackFaults, printable};

const GIVE_A_UNIT: &str = "If a number in it has a unit, make that number a metric.";

/// How often time is a factor: 1 in a duration, -1 in a rate.
#[derive(Clone, Copy, PartialEq)]
enum Time {
    /// A constant: it takes on the unit of what it is added to or compared with.
    Free,
    Power(i32),
    Unknown,
}

#[derive(Clone, Copy)]
struct Measure {
    kind: Option<UnitKind>,
    time: Time,
    /// It holds a number that could be the 100 of a percentage.
    is_scaled: bool,
}

impl Measure {
    const UNKNOWN: Self = Self { kind: None, time: Time::Unknown, is_scaled: true };

    fn of_time(time: Time) -> Self {
        Self { kind: None, time, is_scaled: false }
    }

    /// None for a kind that says nothing of what it measures.
    fn of_kind(kind: UnitKind) -> Option<Self> {
        let power = match kind {
            UnitKind::Time => 1,
            UnitKind::Bandwidth | UnitKind::Rate | UnitKind::Frequency => -1,
            UnitKind::Percent | UnitKind::Cycles | UnitKind::Bytes | UnitKind::Count => 0,
            _ => return None,
        };
        Some(Self { kind: Some(kind), time: Time::Power(power), is_scaled: kind == UnitKind::Percent })
    }

    /// What both are, if they can be added or compared.
    fn shared_with(self, other: Self) -> Option<Self> {
        let time = match (self.time, other.time) {
            (Time::Power(a), Time::Power(b)) if a != b => return None,
            (Time::Free, time) | (time, Time::Free) => time,
            (Time::Unknown, time) | (time, _) => time,
        };
        let agree = self.kind.zip(other.kind).is_none_or(|(a, b)| a == b);
        agree.then_some(Self { kind: self.kind.or(other.kind), time, is_scaled: self.is_scaled || other.is_scaled })
    }

    /// `exponent` is 1 for a product and -1 for a quotient.
    fn times(self, other: Self, exponent: i32) -> Self {
        let power = |time| if let Time::Power(power) = time { power } else { 0 };
        let time = match (self.time, other.time) {
            (Time::Unknown, _) | (_, Time::Unknown) => Time::Unknown,
            (Time::Free, Time::Free) => Time::Free,
            // In `1500 / duration` the number may well be a time.
            (Time::Free, Time::Power(1..)) if exponent < 0 => Time::Unknown,
            (a, b) => Time::Power(power(a) + exponent * power(b)),
        };
        Self { kind: None, time, is_scaled: self.is_scaled || other.is_scaled }
    }

    fn in_words(self) -> String {
        match (self.kind, self.time) {
            (Some(kind), _) => {
                format!("of kind {}", format!("{kind:?}").rsplit(':').next().unwrap_or_default().to_lowercase())
            }
            (None, Time::Power(0)) => "neither a time nor per time".to_owned(),
            (None, Time::Power(1)) => "a time".to_owned(),
            (None, Time::Power(-1)) => "per time".to_owned(),
            (None, Time::Power(power)) => format!("time to the power {power}"),
            (None, _) => "a number".to_owned(),
        }
    }
}

struct Checker<'a> {
    definitions: &'a Definitions,
    /// Of each `let` and metric that was met, what its formula gives.
    inferred: HashMap<&'a str, Measure>,
    faults: &'a mut PackFaults,
}

pub fn check(definitions: &Definitions, faults: &mut PackFaults) {
    let pack = definitions.pack();
    let mut checker = Checker { definitions, inferred: HashMap::new(), faults };
    for named in &pack.lets {
        checker.of_formula(&named.name);
    }
    for metric in definitions.metrics() {
        let value = checker.of_formula(&metric.name);
        let sound = fits(metric, value, "formula").and_then(|()| check_percentage(metric, value));
        checker.faults.extend(sound.err().map(|fault| fault.under(&["metrics", &metric.name, "value"])));
        if let Some(peak) = &metric.peak {
            let sound = checker.measure(peak).and_then(|peak| fits(metric, peak, "peak"));
            checker.faults.check(&["metrics", &metric.name, "peak"], || sound);
        }
    }
}

fn fits(metric: &Metric, found: Measure, part: &str) -> Result<(), PackFault> {
    let Some(declared) = Measure::of_kind(metric.unit.kind).filter(|it| it.shared_with(found).is_none()) else {
        return Ok(());
    };
    let (name, label) = (&metric.name, &metric.unit.label);
    let cause = format!(
        "mismatched units: {name} is in {label}, {}, but its {part} is {}",
        declared.in_words(),
        found.in_words()
    );
    let remedy = match (found.kind, declared.time, found.time) {
        (_, Time::Power(-1), Time::Power(0)) => "Divide it by a duration, or change `unit`.".to_owned(),
        (Some(_), ..) => "Convert it, or change `unit`.".to_owned(),
        (None, ..) => format!("Correct it, or change `unit`. {GIVE_A_UNIT}"),
    };
    Err(PackFault::new(cause, remedy))
}

fn check_percentage(metric: &Metric, found: Measure) -> Result<(), PackFault> {
    if metric.unit.kind == UnitKind::Percent && !found.is_scaled && found.time != Time::Free {
        let cause = format!("mismatched units: {} is a percentage, but its formula has no factor 100", metric.name);
        return Err(PackFault::new(cause, "Multiply it by 100, or change `unit`."));
    }
    Ok(())
}

impl<'a> Checker<'a> {
    fn of_formula(&mut self, name: &'a str) -> Measure {
        if let Some(measure) = self.inferred.get(name) {
            return *measure;
        }
        let definitions = self.definitions;
        let Some(Ok(expr)) = definitions.resolve(name) else { return Measure::UNKNOWN };
        let measure = self.measure(expr).unwrap_or_else(|fault| {
            self.faults.push(fault.under(&keys_of_formula(definitions.pack(), name)));
            Measure::UNKNOWN
        });
        self.inferred.insert(name, measure);
        measure
    }

    fn measure(&mut self, expr: &'a Expr) -> Result<Measure, PackFault> {
        Ok(match expr {
            Expr::Number(number) => {
                Measure { is_scaled: *number != 0.0 && *number != 1.0, ..Measure::of_time(Time::Free) }
            }
            Expr::Dispatch(Property::Duration) => {
                Measure { kind: Some(UnitKind::Time), ..Measure::of_time(Time::Power(1)) }
            }
            Expr::Counter { .. } | Expr::Dispatch(_) => Measure::of_time(Time::Power(0)),
            Expr::Fact(name) => {
                match self.definitions.pack().facts.iter().find(|it| it.name == *name).map(|it| it.kind) {
                    Some(FactKind::Count) => Measure::of_time(Time::Free),
                    Some(FactKind::Frequency) => Measure::of_time(Time::Power(-1)),
                    _ => Measure::UNKNOWN,
                }
            }
            Expr::Name(name) => match self.definitions.metric(name) {
                Some(metric) => Measure::of_kind(metric.unit.kind)
                    .unwrap_or_else(|| Measure { kind: None, ..self.of_formula(name) }),
                None => self.of_formula(name),
            },
            Expr::Unary(_, operand) | Expr::Over { body: operand, .. } => self.measure(operand)?,
            Expr::Binary(Binary::Multiply, left, right) => self.measure(left)?.times(self.measure(right)?, 1),
            Expr::Binary(Binary::Divide, left, right) => self.measure(left)?.times(self.measure(right)?, -1),
            Expr::Binary(Binary::Add | Binary::Subtract | Binary::Min | Binary::Max | Binary::Modulo, ..)
            | Expr::Either(_) => self.shared(&expr.children())?,
            Expr::Binary(Binary::And | Binary::Or, left, right) => {
                self.measure(left)?;
                self.measure(right).map(|_| Measure::of_time(Time::Free))?
            }
            Expr::Binary(_, left, right) => {
                // In `duration > 20000 * rounds` the number brings the unit.
                let is_threshold = |side: Measure| side.kind.is_none() && side.is_scaled;
                let sides = [self.measure(left)?, self.measure(right)?];
                if !sides.into_iter().any(is_threshold) {
                    agreed(&[left, right], &sides)?;
                }
                Measure::of_time(Time::Free)
            }
            Expr::If(parts) => {
                self.measure(&parts[0])?;
                self.shared(&[&parts[1], &parts[2]])?
            }
        })
    }

    fn shared(&mut self, terms: &[&'a Expr]) -> Result<Measure, PackFault> {
        let measures = terms.iter().map(|&term| self.measure(term)).collect::<Result<Vec<_>, _>>()?;
        agreed(terms, &measures)
    }
}

/// The measure of terms that are added, compared or stand for one another.
fn agreed(terms: &[&Expr], measures: &[Measure]) -> Result<Measure, PackFault> {
    let text = |expr: &Expr| printable(&formula::print(expr, &mut |_| None));
    terms.iter().zip(measures).try_fold(Measure::of_time(Time::Free), |so_far, (term, &measure)| {
        so_far.shared_with(measure).ok_or_else(|| {
            let (first, this) = (text(terms[0]), text(term));
            let (one, other) = (so_far.in_words(), measure.in_words());
            let cause = format!("mismatched units: `{first}` is {one}, and `{this}` is {other}");
            PackFault::new(cause, format!("Convert one of them. {GIVE_A_UNIT}")).on(&this)
        })
    })
}
