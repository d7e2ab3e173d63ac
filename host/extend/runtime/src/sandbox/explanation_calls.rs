//! The host's side of `wit/explanations.wit`.

use rpc_model::values::{Cell, Value};
use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::convert::Convert;
use super::data_calls::in_words;
use super::handles::WorkloadHandle;
use super::wit::explanations::{self, Explanation, Term};

impl explanations::Host for Guest {
    fn explain(
        &mut self,
        of: Resource<WorkloadHandle>,
        metric: String,
        kernel: Option<u32>,
    ) -> Result<Result<Option<Explanation>, String>> {
        Ok(in_words(self.report(&of)?.explain_average(&metric, kernel)).map(|found| found.and_then(explanation)))
    }

    fn explain_shapes(
        &mut self,
        of: Resource<WorkloadHandle>,
        metric: String,
        kernel: u32,
    ) -> Result<Result<Vec<Explanation>, String>> {
        let found = in_words(self.report(&of)?.explain_shapes(&metric, kernel));
        Ok(found.map(|found| found.into_iter().filter_map(explanation).collect()))
    }
}

fn explanation(found: rpc_query::Explanation) -> Option<Explanation> {
    let term = |term: rpc_query::Term| {
        let value = term.value.map_or(Value::Blank, |value| value.map_or_else(Value::Missing, Value::Number));
        Term { name: term.name, formula: term.formula, value: Cell::from(value).convert() }
    };
    let [average, ..] = found.results?;
    Some(Explanation {
        formula: found.formula.ok()?,
        terms: found.terms.into_iter().map(term).collect(),
        average: average.convert(),
    })
}
