//! Whose metrics `--list-metrics` lists: those of a named architecture, of a workload, or of this machine's GPU.

use std::sync::Arc;

use clap::Args;
use rpc_metrics::Definitions;
use rpc_model::InputError;
use rpc_query::Presentation;
use rpc_runtime::Host;

use crate::listings::{self, Listing};
use crate::workloads::WorkloadFlags;
use crate::{profile, stable_names};

const NAME_ONE: &str = "Name an architecture, as in --list-metrics ARCH.";

#[derive(Args)]
pub struct MetricListing {
    /// List the metrics of ARCH, with their ids and stable names. Without ARCH, the architecture is that of the
    /// workload, or else of this machine's GPU. Name some blocks to list only those
    #[arg(long, global = true, value_name = "ARCH|BLOCK", num_args = 0.., help_heading = "Listings")]
    list_metrics: Option<Vec<String>>,

    /// The same as --list-metrics ARCH
    #[arg(long, global = true, value_name = "ARCH", help_heading = "Listings", conflicts_with_all = ["list_blocks", "specs"])]
    list_metrics_gfx_id: Option<String>,
}

impl MetricListing {
    pub fn is_asked_for(&self) -> bool {
        self.list_metrics.is_some() || self.list_metrics_gfx_id.is_some()
    }

    /// `workloads` and `arch` are those that the rest of the command names.
    pub fn listing(
        self,
        host: &Arc<Host>,
        workloads: Option<&WorkloadFlags>,
        arch: Option<&str>,
    ) -> Result<Listing, InputError> {
        let mut words = self.list_metrics.unwrap_or_default();
        let named = words.iter().position(|word| host.catalog.pack_for(word).is_ok()).map(|at| words.remove(at));
        let list = |definitions: &Definitions| {
            let words = if words.iter().any(|word| word == "all") { &[][..] } else { &words };
            let blocks = stable_names::select(host, definitions, words)?;
            Ok(listings::metrics(host, listings::warn_of_caveat(definitions), &blocks))
        };
        if let Some(arch) = self.list_metrics_gfx_id.as_deref().or(named.as_deref()).or(arch) {
            return list(&host.definitions(arch)?);
        }
        if let Some(workloads) = workloads.filter(|workloads| !workloads.is_empty()) {
            let report = workloads.open(host, &Presentation::default())?.swap_remove(0);
            if report.definitions().is_empty() {
                let error = InputError::new("its GPU has no pack, and so no metrics", NAME_ONE);
                return Err(error.in_file(&report.workload().path));
            }
            return list(report.definitions());
        }
        match profile::architecture(host) {
            Ok(arch) => list(&host.definitions(&arch)?),
            Err(error) => {
                let known = rpc_model::listed(host.catalog.architectures(), 60);
                let cause = format!("no known architecture is named, and this machine's is unknown: {}", error.cause);
                Err(InputError::new(cause, format!("{NAME_ONE} The known ones are {known}.")))
            }
        }
    }
}
