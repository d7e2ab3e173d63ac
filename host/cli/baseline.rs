//! What the user says about the baseline: which of its kernels were renamed.

use std::sync::Arc;

use clap::Args;
use rpc_model::pack::drift::Rename;
use rpc_model::{InputError, listed, printable};
use rpc_query::Report;
use rpc_query::answers::Kernel;

#[derive(Args)]
pub struct PairFlags {
    /// Compare the baseline's kernel OLD with the kernel NEW, as after a rename. Give full or short names
    #[arg(long, value_name = "OLD=NEW", value_parser = pair, help_heading = "Comparing")]
    pair: Vec<(String, String)>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (old, new) = text.split_once('=').ok_or("write OLD=NEW")?;
    Ok((old.trim().to_owned(), new.trim().to_owned()))
}

pub fn is_named(kernel: &Kernel, name: &str) -> bool {
    kernel.name == name || kernel.short_name == name
}

/// A remedy that lists what a name could have matched.
pub fn known_kernels(report: &Report) -> String {
    format!("The kernels: {}.", listed(report.kernels().map(|kernel| printable(&kernel.short_name)), 10))
}

impl PairFlags {
    /// Tells each report after the first of its renamed kernels. A new name has to be in only one of them.
    pub fn apply(&self, reports: &[Arc<Report>]) -> Result<(), InputError> {
        let [baseline, later @ ..] = reports else { return Ok(()) };
        let place_in = |report: &Report, name: &str| report.kernels().find(|it| is_named(it, name)).map(|it| it.place);
        let unknown = |report: &Report, name: &str| {
            InputError::new(format!("--pair: no kernel is named `{}`", printable(name)), known_kernels(report))
                .in_file(&report.workload().path)
        };
        let mut renames = vec![Vec::<Rename>::new(); later.len()];
        for (old, new) in &self.pair {
            let last = later.last().ok_or_else(|| InputError::new("--pair needs two workloads", "Pass -p twice."))?;
            let old_place = place_in(baseline, old).ok_or_else(|| unknown(baseline, old))?;
            if later.iter().all(|report| place_in(report, new).is_none()) {
                return Err(unknown(last, new));
            }
            for (report, renames) in later.iter().zip(&mut renames) {
                let Some(kernel) = place_in(report, new) else { continue };
                if renames.iter().any(|known| known.baseline == old_place || known.kernel == kernel) {
                    let cause = format!("--pair {}={} pairs a kernel again", printable(old), printable(new));
                    return Err(InputError::new(cause, "Name each kernel once."));
                }
                renames.push(Rename { baseline: old_place, kernel });
            }
        }
        later.iter().zip(renames).for_each(|(report, renames)| _ = report.renames.set(renames));
        Ok(())
    }
}
