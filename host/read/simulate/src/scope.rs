//! Evaluates a description's formulas, each over the values that came before it.

use rpc_metrics::formula::{Expr, Property, choose};
use rpc_model::{InputError, Machine, Shape, closest};
use rustc_hash::FxHashMap;

pub struct Formula {
    pub name: String,
    pub expr: Expr,
}

pub struct Scope<'a> {
    machine: &'a Machine,
    shape: Shape,
    values: FxHashMap<&'a str, f64>,
}

impl<'a> Scope<'a> {
    pub fn new(machine: &'a Machine, shape: Shape) -> Self {
        Self { machine, shape, values: FxHashMap::default() }
    }

    pub fn set(&mut self, name: &'a str, value: f64) {
        self.values.insert(name, value);
    }

    pub fn get(&self, name: &str) -> Result<f64, InputError> {
        self.values.get(name).copied().ok_or_else(|| {
            let remedy = match closest(name, self.values.keys().copied()) {
                Some(closest) => format!("Did you mean `{closest}`?"),
                None => "Define it before the formula that uses it.".to_owned(),
            };
            InputError::new(format!("unknown name `{name}`"), remedy)
        })
    }

    /// Evaluates the formula, and keeps its value under its name.
    pub fn define(&mut self, formula: &'a Formula) -> Result<f64, InputError> {
        let value = self.value(&formula.expr).map_err(|error| error.at(&formula.name))?;
        if value.is_nan() {
            let remedy = "Check that the shape fits on a compute unit, and that no parameter is wrongly 0.";
            return Err(InputError::new("it divides by zero", remedy).at(&formula.name));
        }
        self.set(&formula.name, value);
        Ok(value)
    }

    /// As [`Self::define`], for a whole number that is not negative.
    pub fn count(&mut self, formula: &'a Formula) -> Result<f64, InputError> {
        let value = self.define(formula)?.round();
        if value < 0.0 {
            let remedy = "Give the kernel parameters that a GPU could have.";
            return Err(InputError::new(format!("it comes to {value}, below zero"), remedy).at(&formula.name));
        }
        self.set(&formula.name, value.abs());
        Ok(value.abs())
    }

    fn value(&self, expr: &Expr) -> Result<f64, InputError> {
        let unusable = |what| InputError::new(format!("a simulation cannot use {what}"), "Remove it.");
        Ok(match expr {
            Expr::Number(number) => *number,
            Expr::Name(name) | Expr::Counter { name, index: None } => self.get(name)?,
            Expr::Fact(name) => self.machine.get(name).and_then(|text| text.parse().ok()).ok_or_else(|| {
                InputError::new(format!("the fact `{name}` is not a number"), "Give it under `machine`.")
            })?,
            Expr::Dispatch(property) => self.property(*property).ok_or_else(|| unusable(property.name()))?,
            Expr::Unary(function, operand) => function.apply(self.value(operand)?),
            Expr::Binary(operator, left, right) => operator.apply(self.value(left)?, self.value(right)?),
            Expr::If(parts) => choose(self.value(&parts[0])?, self.value(&parts[1])?, self.value(&parts[2])?),
            Expr::Either(_) => return Err(unusable("`either`")),
            Expr::Counter { .. } | Expr::Over { .. } => return Err(unusable("a dimension")),
        })
    }

    fn property(&self, property: Property) -> Option<f64> {
        let narrow = match property {
            Property::Duration | Property::Recording(_) => None,
            Property::Compiled(_) => Some(0),
            Property::GridSize => return self.shape.grid_size.map(|size| size as f64),
            Property::WorkgroupSize => self.shape.workgroup_size,
            Property::LdsBytes => self.shape.lds_bytes,
            Property::ScratchBytes => self.shape.scratch_bytes,
            Property::ArchVgprs => self.shape.arch_vgprs,
            Property::AccumVgprs => self.shape.accum_vgprs,
            Property::RecordedAccumVgprs => self.shape.accum_vgprs.or(Some(0)),
            Property::Sgprs => self.shape.sgprs,
        };
        narrow.map(f64::from)
    }
}
