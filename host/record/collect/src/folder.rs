//! A workload's folder while it is being written: what may be replaced, and which runs remain.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use rpc_model::{InputError, Machine};
use rpc_tool_protocol::{MANIFEST_FILE, Manifest, Outcome, Process, ReadError, Run};

use crate::run_files;

pub const CEILINGS_FILE: &str = "roofline.csv";
const SYSINFO_FILE: &str = "sysinfo.csv";

/// What to do with what the folder already holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Existing {
    #[default]
    Refuse,
    Overwrite,
    /// Keep the finished runs of the same profile.
    Resume,
}

/// Held by one `rpc profile` at a time.
pub struct WorkloadFolder {
    /// As the user would write it.
    pub path: PathBuf,
    pub manifest: Manifest,
    /// The positions in the manifest of the runs to make.
    pub(crate) pending: Vec<usize>,
    absolute: PathBuf,
    _lock: File,
}

impl WorkloadFolder {
    /// With `only`, just the run at that position is made, and other runs of the same profile are kept.
    pub fn prepare(
        path: &Path,
        manifest: Manifest,
        machine: &Machine,
        existing: Existing,
        only: Option<usize>,
    ) -> Result<Self, InputError> {
        let unwritable = |error| write_error(path, error);
        fs::create_dir_all(path).map_err(unwritable)?;
        let lock = File::open(path).map_err(unwritable)?;
        // Some cluster file systems have no locks; then we go without.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let remedy = "Wait for it, or give each process its own -d, such as with %env{VARIABLE}%.";
            return Err(InputError::new("another rpc profile is writing here", remedy).in_file(path));
        }
        let absolute = std::path::absolute(path).map_err(unwritable)?;
        let pending = (0..manifest.runs.len()).filter(|&run| only.is_none_or(|only| only == run)).collect();
        let mut folder = Self { path: path.to_owned(), manifest, pending, absolute, _lock: lock };

        if !folder.continues(existing, only.is_some()).map_err(|error| error.in_file(path))? {
            folder.manifest.save(path).and_then(|()| save_sysinfo(machine, path)).map_err(unwritable)?;
        } else if !path.join(SYSINFO_FILE).exists() {
            save_sysinfo(machine, path).map_err(unwritable)?;
        }
        let mut to_repeat = folder.pending.iter().map(|&run| folder.run_folder(&folder.manifest.runs[run]));
        to_repeat.try_for_each(|run| run_files::check_all_are_ours(&run))?;
        Ok(folder)
    }

    /// Whether the folder holds the start of this very profile. If not, it is made ready for a new one.
    fn continues(&mut self, existing: Existing, single_run: bool) -> Result<bool, InputError> {
        if !self.path.join(MANIFEST_FILE).exists() {
            return self.admit_beside_other_files(existing).map(|()| false);
        }
        let found = Manifest::load(&self.path);
        let difference = found.as_ref().map_or(Some("another version of rpc"), |found| {
            (found.command != self.manifest.command).then_some("another command").or(found.difference(&self.manifest))
        });
        match (existing, difference) {
            (Existing::Overwrite, None) if single_run => Ok(true),
            (Existing::Refuse, _) if found.as_ref().is_ok_and(|found| self.holds_nothing(found)) => {
                self.remove_runs(found.as_ref().ok()).map(|()| false)
            }
            (Existing::Overwrite, _) => self.remove_runs(found.as_ref().ok()).map(|()| false),
            (Existing::Resume, None) => {
                self.pending = self.pending.iter().copied().filter(|&run| !self.is_finished(run)).collect();
                Ok(true)
            }
            (Existing::Refuse, None) if single_run && !self.is_finished(self.pending[0]) => Ok(true),
            (Existing::Refuse, None) if single_run => Err(InputError::new(
                format!("pass {} is already here", self.pending[0] + 1),
                "Pass --overwrite to repeat it, or --resume to skip it.",
            )),
            (Existing::Refuse, None) if !self.is_complete() => Err(InputError::new(
                "an unfinished workload is already here",
                "Pass --resume to finish it or --overwrite to replace it, or choose another -n or -d.",
            )),
            (_, Some(difference)) if single_run || existing == Existing::Resume => Err(InputError::new(
                format!("the workload here was made with {difference}, so this profile cannot add to it"),
                "Give the same options and command as before, or pass --overwrite to start again.",
            )),
            _ => Err(InputError::new(
                "a workload is already here",
                "Pass --overwrite to replace it, or choose another -n or -d.",
            )),
        }
    }

    /// Whether the profile that is here ended before it had recorded any launch, so that nothing is lost with it.
    fn holds_nothing(&self, found: &Manifest) -> bool {
        let is_empty = |run: &Run| {
            let folder = self.run_folder(run);
            let has_no_launch = |processes: Vec<Process>| processes.iter().all(|it| it.status.dispatches == 0);
            let has_failed = Outcome::load(&folder).is_ok_and(|outcome| outcome.is_some_and(|it| !it.finished));
            !folder.exists() || has_failed && Process::all_in(&folder).is_ok_and(has_no_launch)
        };
        found.runs.iter().all(is_empty) && !self.path.join(CEILINGS_FILE).exists()
    }

    /// `--overwrite` never deletes what `rpc` did not write.
    fn admit_beside_other_files(&self, existing: Existing) -> Result<(), InputError> {
        let entries = self.path.read_dir().map_err(|error| write_error(&self.path, error))?.count();
        // A folder with only the ceilings is one that `--bench-only` wrote.
        if existing == Existing::Overwrite && entries == 1 && self.path.join(CEILINGS_FILE).is_file() {
            return fs::remove_file(self.path.join(CEILINGS_FILE)).map_err(|error| write_error(&self.path, error));
        }
        // The profile would replace `sysinfo.csv`, and the ceilings may be of another GPU.
        if let Some(file) = [SYSINFO_FILE, CEILINGS_FILE].into_iter().find(|file| self.path.join(file).exists())
            && (entries > 1 || file == SYSINFO_FILE)
        {
            let cause = format!("`{file}` is in the way, and is not part of a profile of rpc's");
            return Err(InputError::new(cause, "Move it, or choose another -n or -d."));
        }
        if existing != Existing::Overwrite && entries > 0 {
            let remedy = "Choose another -n or -d, or pass --overwrite to write a workload beside what is there.";
            return Err(InputError::new("the folder is not empty, and holds no workload of rpc's", remedy));
        }
        self.check_way_is_clear(&[])
    }

    /// Refuses if one of the new runs has the name of something that is not among the `old` runs' folders.
    fn check_way_is_clear(&self, old: &[PathBuf]) -> Result<(), InputError> {
        let is_in_the_way = |folder: &PathBuf| folder.symlink_metadata().is_ok() && !old.contains(folder);
        match self.manifest.runs.iter().find(|run| is_in_the_way(&self.run_folder(run))) {
            None => Ok(()),
            Some(run) => Err(InputError::new(
                format!("`{}` is in the way, and is not part of a workload", run.name),
                "Move it, or choose another -n or -d.",
            )),
        }
    }

    /// Removes the runs that the manifest on disk names. If that cannot be read, a run is known by its request.
    fn remove_runs(&self, found: Option<&Manifest>) -> Result<(), InputError> {
        let unwritable = |error| write_error(&self.path, error);
        let is_run = |folder: &PathBuf| match found {
            Some(found) => found.runs.iter().any(|run| self.run_folder(run) == *folder),
            None => folder.join(run_files::REQUEST_FILE).is_file(),
        };
        let entries = self.absolute.read_dir().map_err(unwritable)?.flatten();
        let old: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_run).collect();
        self.check_way_is_clear(&old)?;
        old.iter().try_for_each(|run| run_files::check_all_are_ours(run))?;
        // The old ceilings must go, since the new profile may be of another GPU and may not replace them.
        if self.path.join(CEILINGS_FILE).exists() {
            fs::remove_file(self.path.join(CEILINGS_FILE)).map_err(unwritable)?;
        }
        old.iter().try_for_each(fs::remove_dir_all).map_err(unwritable)
    }

    pub(crate) fn run_folder(&self, run: &Run) -> PathBuf {
        self.absolute.join(&run.name)
    }

    /// Empties the folder of a run, which an unfinished attempt may have left.
    pub(crate) fn begin_run(&self, run: &Run) -> Result<PathBuf, InputError> {
        let folder = self.run_folder(run);
        let emptied = if folder.exists() { fs::remove_dir_all(&folder) } else { Ok(()) };
        emptied.and_then(|()| fs::create_dir(&folder)).map_err(|error| write_error(&folder, error))?;
        Ok(folder)
    }

    pub(crate) fn outcome(&self, run: usize) -> Option<Outcome> {
        Outcome::load(&self.run_folder(&self.manifest.runs[run])).ok().flatten()
    }

    fn is_finished(&self, run: usize) -> bool {
        self.outcome(run).is_some_and(|outcome| outcome.finished)
    }

    /// The node id of the GPU that was sent the most kernels in the first run.
    pub fn busiest_gpu(&self) -> Option<u32> {
        let mut launches = std::collections::BTreeMap::<u32, u64>::new();
        for process in Process::all_in(&self.run_folder(self.manifest.runs.first()?)).ok()? {
            for dispatch in process.dispatches().ok()?.map_while(Result::ok) {
                *launches.entry(dispatch.launch.node_id).or_default() += 1;
            }
        }
        launches.into_iter().rev().max_by_key(|&(_, count)| count).map(|(node_id, _)| node_id)
    }

    pub fn finished_runs(&self) -> usize {
        (0..self.manifest.runs.len()).filter(|&run| self.is_finished(run)).count()
    }

    pub fn is_complete(&self) -> bool {
        self.finished_runs() == self.manifest.runs.len()
    }
}

fn save_sysinfo(machine: &Machine, folder: &Path) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(machine.iter().map(|(name, _)| name))?;
    writer.write_record(machine.iter().map(|(_, text)| text.unwrap_or_default()))?;
    let path = folder.join(SYSINFO_FILE);
    fs::write(&path, writer.into_inner().map_err(|it| it.into_error())?).inspect_err(|_| drop(fs::remove_file(&path)))
}

pub(crate) fn write_error(path: &Path, error: io::Error) -> InputError {
    let remedy = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "Free some space, then add --resume.",
        _ => "Choose a folder that you can write to with -d.",
    };
    InputError::new(format!("it cannot be written: {error}"), remedy).in_file(path)
}

pub(crate) fn read_error(error: ReadError) -> InputError {
    InputError::new(error.cause, "Profile again with --overwrite.").in_file(error.path)
}
