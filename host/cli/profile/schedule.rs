//! Turns passes into runs of the application, and says which of them this launch may make.

use rpc_collect::Plan;
use rpc_model::InputError;
use rpc_model::text::counted;
use rpc_tool_protocol::sampling::Sampling;
use rpc_tool_protocol::{Manifest, Rank, Run};

use super::Profile;

pub fn runs(plan: Plan, multiplexed: bool, trace_first: bool, sampling: Option<Sampling>) -> Vec<Run> {
    let run = |name: &str, sets| Run { name: name.to_owned(), sets, sampling: None, thread_trace: false };
    let trace = (trace_first || plan.passes.is_empty() && sampling.is_none()).then(|| run("trace", Vec::new()));
    let counting = match multiplexed {
        true => vec![run("multiplexed", plan.passes)],
        false => (1..).zip(plan.passes).map(|(number, set)| run(&format!("pass-{number:02}"), vec![set])).collect(),
    };
    let sampled = sampling.map(|_| Run { sampling, ..run("pc-sampling", Vec::new()) });
    trace.into_iter().chain(counting).chain(sampled).collect()
}

pub fn thread_trace() -> Run {
    Run { name: "thread-trace".to_owned(), sets: Vec::new(), sampling: None, thread_trace: true }
}

/// The position of the run that `--pass` picks. Without it, a rank may replay only when told to.
pub fn single_run(flags: &Profile, manifest: &Manifest) -> Result<Option<usize>, InputError> {
    let count = manifest.runs.len();
    match flags.pass.map(|pass| pass as usize) {
        Some(pass) if pass <= count => Ok(Some(pass - 1)),
        Some(pass) => Err(InputError::new(
            format!("there is no pass {pass}: this profile takes {}", counted(count, "pass")),
            "--dry-run shows them.",
        )),
        None if count == 1 || flags.force_replay || !manifest.rank.is_some_and(Rank::has_peers) => Ok(None),
        None => {
            let without_top =
                if manifest.top.is_some() { "Use --trace-only and then -k in place of --top. " } else { "" };
            let counts_too = manifest.sampling().is_some() && manifest.runs.iter().any(|run| !run.sets.is_empty());
            let apart =
                if counts_too { "PC sampling always takes a pass of its own, so profile it apart. " } else { "" };
            Err(InputError::new(
                format!("this profile takes {count} passes, but most parallel jobs cannot start twice in one launch"),
                format!(
                    "{without_top}{apart}Choose one:\n  \
                     --iteration-multiplexing  one run, in which the passes take turns over each kernel's launches\n  \
                     --set NAME                one pass, of fewer metrics (--list-sets)\n  \
                     --pass N                  one pass for each launch, which the job script repeats\n  \
                     --force-replay            replay all the same, for ranks that do not talk to each other"
                ),
            ))
        }
    }
}
