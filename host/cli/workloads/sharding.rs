//! `rpc analyze --shard`, and reading what it wrote.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rpc_metrics::Blocks;
use rpc_model::{InputError, Workload};
use rpc_query::{Presentation, Report};
use rpc_runtime::Host;
use rpc_shard::{Merged, Part, Shard, merge_files, part_files};
use rpc_tool_protocol::Rank;

use super::{WorkloadFlags, definitions_for, kept_tables};

/// A recording, or the merge of a folder of parts.
pub fn open(path: &Path) -> Result<(Workload, Option<Merged>), InputError> {
    match merge_files(&part_files(path).unwrap_or_default())? {
        Some(part) => part.into_workload(path).map(|(workload, merged)| (workload, Some(merged))),
        None => Ok((rpc_import::open(path)?, None)),
    }
}

fn shard_of_launcher() -> Result<Shard, InputError> {
    let shard = Rank::of_this_process().and_then(|rank| Some(Shard { index: rank.index, count: rank.of? }));
    shard.ok_or_else(|| {
        InputError::new(
            "no launcher says which shard this is",
            "Run it under mpirun or srun, or pass --shard INDEX/COUNT.",
        )
    })
}

/// `NAME.parts`, outside the workload.
fn parts_folder(name: &Path, workload: &Path) -> Result<PathBuf, InputError> {
    let mut folder = name.components().as_path().to_owned();
    if folder.extension().is_none_or(|extension| extension != "parts") {
        folder.as_mut_os_string().push(".parts");
    }
    let absolute = std::path::absolute(&folder).unwrap_or_default();
    let nearest = absolute.ancestors().find_map(|above| above.canonicalize().ok());
    if name == Path::new("-")
        || nearest.zip(workload.canonicalize().ok()).is_some_and(|(it, input)| it.starts_with(input))
    {
        let remedy = "Pass --output-name with a path that all shards subset.";
        return Err(InputError::new("parts need a folder of their own, outside what -p names", remedy));
    }
    Ok(folder)
}

impl WorkloadFlags {
    /// Reduces this shard's share of a job's ranks, or merges its share of a folder of parts.
    pub fn write_part(
        &self,
        host: &Arc<Host>,
        shard: Option<Shard>,
        blocks: &[String],
        presentation: Presentation,
        name: &Path,
    ) -> Result<(), InputError> {
        let [path] = self.paths() else {
            return Err(InputError::new("--shard takes one -p", "Shard each job, and then pass each folder of parts."));
        };
        let (shard, folder) = (shard.map_or_else(shard_of_launcher, Ok)?, parts_folder(name, path)?);
        crate::overwriting::check(&shard.file_in(&folder), &host.yaml_files(), "--output-name")?;
        let (filter, corrections) = (self.filters.for_path(0, 1)?, self.corrections());
        if !(filter.kernel_places.is_empty() && filter.kernel_names.is_empty() && filter.ranks.is_empty()) {
            let remedy = "Select kernels in the merge. For one rank, pass its folder without --shard.";
            return Err(InputError::new("a shard cannot select by --kernel, --kernel-name or --rank", remedy));
        }
        if let Some(selector) = filter.selectors.first() {
            let cause = format!("a shard cannot select by {}: parts hold no dispatches or ranges", selector.words[0]);
            return Err(InputError::new(cause, "Pass the job's folder, or one rank's, without --shard."));
        }
        let part = if let Some(files) = part_files(path) {
            if !(blocks.is_empty() && filter.gpus.is_empty() && filter.dispatches.is_empty()) {
                return Err(InputError::new("parts are merged whole", "Leave out -b and the filters.").in_file(path));
            }
            merge_files(&files[shard.share(files.len())])?
        } else {
            let mut subset = rpc_import::open_rank_subset(path, |folders| shard.share(folders))?;
            if let Some(workload) = subset.workload.as_mut().filter(|_| !blocks.is_empty()) {
                workload.profiled_blocks = blocks.to_vec();
            }
            let (normalization, packs) = (&presentation.normalization, host.yaml_flags());
            let flags = format!("{blocks:?} {normalization} {filter:?} {:?} {packs:?}", self.specs_correction);
            Some(Part::new(shard, subset, &flags, |mut workload| {
                let definitions = definitions_for(host, &mut workload, &corrections)?;
                let definitions = host.with_common_classes(definitions, crate::built_ins::COMMON_PACK)?;
                let blocks = match blocks {
                    [] => Blocks::default(),
                    words => definitions.select(words, &host.catalog.extra_panels())?,
                };
                let report =
                    Report::new(workload.into(), definitions.into(), &corrections, &filter, &[], presentation)?;
                let (reduced, warnings) = (report.reduce(&blocks)?, report.warnings_about_dispatches());
                Ok((reduced, kept_tables::of_report(host, report.into())?, warnings))
            })?)
        };
        if let Some(part) = part {
            let file = part.save(&folder, shard)?;
            tracing::debug!("wrote {}", file.display());
        }
        if shard.index == 0 {
            let word = rpc_model::text::shell_word(&folder.to_string_lossy());
            let packs = crate::plugin_flags::pack_flags_to_repeat(host);
            tracing::info!("When all {} shards are done: rpc analyze -p {word}{packs}", shard.count);
        }
        Ok(())
    }
}
