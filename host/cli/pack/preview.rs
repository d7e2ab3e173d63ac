//! `rpc pack preview`.

use std::sync::Arc;

use clap::Args;
use rpc_metrics::{BlockId, Blocks};
use rpc_model::{InputError, Machine, Workload};
use rpc_query::{Filter, Presentation, Report};
use rpc_runtime::{Host, Request, Session, Subject};

use crate::Exit;
use crate::built_ins::MEMORY_CHART;
use crate::output::{OutputFlags, publish};

#[derive(Args)]
pub struct Preview {
    /// An architecture in `rpc plugins list`, such as gfx942
    arch: String,

    #[command(flatten)]
    output: OutputFlags,
}

impl Preview {
    pub fn run(self, host: &Arc<Host>) -> Result<Exit, InputError> {
        let outputs = self.output.registry(host, &[], &[])?;
        let definitions = host.definitions(&self.arch)?;
        let pack = definitions.pack();
        let fault = match &pack.memory_chart {
            Some(chart) => chart.fault.as_ref().map(|fault| format!("its memory chart is broken: {fault}")),
            None => Some("it has no `memory_chart`".to_owned()),
        };
        if let Some(fault) = fault {
            return Err(
                InputError::new(fault, "See docs/extending/packs.md for the format.").at(format!("pack {}", pack.name))
            );
        }

        let mut workload = Workload::new("Preview without data", "", Default::default(), Default::default());
        workload.machine.set(Machine::ARCH, self.arch);
        let presentation = Presentation { compact: self.output.compact, ..Presentation::default() };
        let request = Request {
            settings: self.output.settings(&presentation),
            analyses: vec![MEMORY_CHART.to_owned()],
            default_analyses: false,
            summary_only: false,
        };
        let (corrections, filter) = (Machine::default(), Filter::default());
        let report = Report::new(workload.into(), definitions.into(), &corrections, &filter, &[], presentation)?;
        let blocks = Blocks { ids: vec![BlockId::of_panel(0)], ..Blocks::default() };
        publish(&Session::new(host.clone(), vec![Subject { report: report.into(), blocks }], request)?, &outputs)
    }
}
