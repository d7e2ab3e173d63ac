//! Reads only some of a job's ranks, so that several processes can divide the job among them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rpc_model::InputError;
use rpc_tool_protocol::MANIFEST_FILE;

use super::{Rank, Refusal, assemble, check_alike};
use crate::Source;
use crate::files::source::unreadable;
use crate::rank_subset::RankSubset;

/// The workloads in a folder, or below it.
fn workloads_in(folder: &Path) -> Result<Vec<Source>, InputError> {
    let source = Source::new(folder)?;
    if source.file(MANIFEST_FILE).is_some() {
        return Ok(vec![source]);
    }
    let mut found = Vec::new();
    source.descend(|below| {
        let is_workload = below.file(MANIFEST_FILE).is_some();
        found.extend(is_workload.then(|| below.clone()));
        !is_workload
    })?;
    Ok(found)
}

/// Lists names only: thousands of processes do this at once, on one file server.
fn folders_in(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in path.read_dir()? {
        let entry = entry?;
        let kind = entry.file_type()?;
        let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
        folders.extend((is_folder && !entry.file_name().as_encoded_bytes().starts_with(b".")).then(|| entry.path()));
    }
    folders.sort_by(|a, b| a.as_os_str().len().cmp(&b.as_os_str().len()).then(a.cmp(b)));
    Ok(folders)
}

/// Reads the ranks in some of the folders that `path` holds. `choose` picks them, given how many there are. None if
/// no folder holds a workload.
pub fn open(path: &Path, choose: impl Fn(usize) -> Range<usize>) -> Result<Option<RankSubset>, InputError> {
    let folders = folders_in(path).map_err(|error| unreadable(path, &error))?;
    let first = folders.iter().find_map(|folder| workloads_in(folder).map(|all| all.into_iter().next()).transpose());
    let Some(first) = first.transpose()? else { return Ok(None) };
    let planned = first.path.join(MANIFEST_FILE).metadata().and_then(|file| file.modified());
    let planned = planned.ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).unwrap_or_default();
    let own = folders[choose(folders.len())].iter().map(|folder| workloads_in(folder));
    let own = own.collect::<Result<Vec<_>, _>>()?.concat();
    read(path, format!("{} folders, {}", folders.len(), planned.as_secs()), &first, &own).map(Some)
}

/// The job's `first` rank gives the machine's facts, so that all subsets agree on them.
fn read(path: &Path, job: String, first: &Source, folders: &[Source]) -> Result<RankSubset, InputError> {
    let (first, mut ranks) = (Rank::load(first)?, folders.iter().map(Rank::load).collect::<Result<Vec<_>, _>>()?);
    ranks.sort_by_key(Rank::index);
    check_alike(&ranks, &first)?;
    let mut indices = Vec::new();
    for rank in &ranks {
        indices.push(rank.index().filter(|index| indices.last() != Some(index)).ok_or_else(|| {
            InputError::new("it is no rank of this job, or one that is here twice", "Move it away.")
                .in_file(&rank.folder.path)
        })?);
    }
    let mut workload = match (!ranks.is_empty()).then(|| assemble(path, &ranks)) {
        Some(Err(Refusal::NoDispatch(_))) => None,
        other => other.transpose()?,
    };
    if let Some(workload) = &mut workload {
        workload.machine = first.machine(&mut Vec::new())?;
        workload.notes.extend(ranks.iter().find_map(|rank| rank.stale_rank_warning(&first)));
    }
    Ok(RankSubset { job, job_size: first.manifest.rank.and_then(|rank| rank.of), ranks: indices, workload })
}
