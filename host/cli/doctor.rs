//! `rpc doctor`.

use std::process::ExitCode;

use clap::Args;
use rpc_collect::SystemRoot;
use rpc_collect::doctor::{Check, Health, examine};
use rpc_runtime::Host;

use crate::console;
use crate::profile::PlaceFlags;

#[derive(Args)]
pub struct Doctor {
    #[command(flatten)]
    places: PlaceFlags,
}

impl Doctor {
    pub fn run(self, host: &Host) -> ExitCode {
        let pack_of = |arch: &str| {
            host.catalog.pack_for(arch).is_ok().then(|| host.definitions(arch).map(|it| it.pack().clone()))
        };
        let checks = examine(&SystemRoot::default(), &self.places.places(), &pack_of);
        let worst = checks.iter().map(|check| check.health).max();
        let verdict = match worst {
            Some(Health::Broken) => "This machine cannot profile yet.",
            Some(Health::Limited) => "Ready to profile, within the limits above.",
            _ => "Ready to profile.",
        };
        let rows: Vec<_> = checks.into_iter().flat_map(rows).collect();
        let printed = console::print(&format!("{}\n{verdict}\n", console::aligned(&rows)));
        if worst == Some(Health::Broken) { ExitCode::FAILURE } else { (printed as u8).into() }
    }
}

fn rows(check: Check) -> impl Iterator<Item = Vec<String>> {
    let health = match check.health {
        Health::Good => "ok",
        Health::Limited => "limited",
        Health::Broken => "PROBLEM",
    };
    let remedy = check.remedy.map(|remedy| vec![String::new(), String::new(), remedy]);
    [vec![health.to_owned(), check.subject, check.finding]].into_iter().chain(remedy)
}
