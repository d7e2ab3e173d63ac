//! The process's folder and files, kept safe from what an application may do to its descriptors and limits.

use crate::{problem, system};
use rpc_tool_protocol::{Problem, ProblemKind, Request, STATUS_FILE, Status};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::mem::ManuallyDrop;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

/// A file that is opened when first written.
pub struct OwnFile {
    path: PathBuf,
    /// Never closed by a drop: the descriptor may be the application's by then.
    open: Option<(ManuallyDrop<File>, Identity)>,
    length: u64,
}

/// Device and inode.
type Identity = (u64, u64);

fn identity(file: &File) -> io::Result<Identity> {
    file.metadata().map(|it| (it.dev(), it.ino()))
}

impl OwnFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, open: None, length: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.write_at(bytes, self.length).map_err(|error| write_problem(&self.path, &error))
    }

    /// A daemon closes every descriptor, and its own files then take their numbers.
    fn take_if_still_ours(&mut self) -> Option<(ManuallyDrop<File>, Identity)> {
        self.open.take().filter(|(file, ours)| identity(file).is_ok_and(|found| found == *ours))
    }

    fn write_at(&mut self, bytes: &[u8], offset: u64) -> io::Result<()> {
        let end = offset + bytes.len() as u64;
        if end > system::file_size_limit() {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let open = match self.take_if_still_ours() {
            Some(open) => open,
            None => {
                let file = File::options().write(true).create(self.is_empty()).truncate(false).open(&self.path)?;
                let identity = identity(&file)?;
                (ManuallyDrop::new(file), identity)
            }
        };
        self.open.insert(open).0.write_all_at(bytes, offset)?;
        self.length = self.length.max(end);
        Ok(())
    }

    /// A network file system may report a full disk only now.
    pub fn close(&mut self) -> Result<(), Problem> {
        let Some((file, _)) = self.take_if_still_ours() else { return Ok(()) };
        system::close(ManuallyDrop::into_inner(file)).map_err(|error| write_problem(&self.path, &error))
    }
}

fn write_problem(path: &Path, error: &io::Error) -> Problem {
    let (kind, remedy) = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            (ProblemKind::DiskFull, " Free some space, or write elsewhere.")
        }
        ErrorKind::FileTooLarge => (ProblemKind::Write, " Raise `ulimit -f`."),
        _ => (ProblemKind::Write, ""),
    };
    problem(kind, format!("Recording stopped: {error}, in writing {}.{remedy}", path.display()))
}

/// Makes `HOST-PID` in `output`; or `HOST-PID-2` and so on, since `exec` and a second attach keep the pid.
pub fn make_folder(output: &Path, status: &Status) -> (PathBuf, Result<(), Problem>) {
    let stem = format!("{}-{}", status.host.replace('/', "_"), status.pid);
    let mut folder = output.join(&stem);
    for attempt in 2.. {
        match fs::create_dir(&folder) {
            Ok(()) => break,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => folder = output.join(format!("{stem}-{attempt}")),
            Err(error) => return (folder.clone(), Err(write_problem(&folder, &error))),
        }
    }
    (folder, Ok(()))
}

/// Written in the process's folder; failing that in the spare one; failing that, its problems go to standard error.
pub struct StatusFile {
    file: OwnFile,
    spare_folder: Option<PathBuf>,
    problems_printed: usize,
}

impl StatusFile {
    pub fn new(request: &Request, folder: &Path) -> Self {
        let spare_folder = request.spare_output.as_ref().zip(folder.file_name()).map(|(spare, name)| spare.join(name));
        Self { file: OwnFile::new(folder.join(STATUS_FILE)), spare_folder, problems_printed: 0 }
    }

    /// Claims the file's space. Without it the status could not report a full disk, so this counts as one.
    pub fn reserve(&mut self, status: &Status) -> Result<(), Problem> {
        self.file.append(&status.to_bytes())
    }

    pub fn write(&mut self, status: &Status) {
        let bytes = status.to_bytes();
        while self.file.write_at(&bytes, 0).is_err() {
            // Half a status would be unreadable.
            if self.file.is_empty() {
                fs::remove_file(&self.file.path).ok();
            }
            let Some(spare) = self.spare_folder.take() else {
                status
                    .problems
                    .iter()
                    .skip(self.problems_printed)
                    .for_each(|problem| system::complain(&problem.message));
                self.problems_printed = status.problems.len();
                return;
            };
            fs::create_dir(&spare).ok();
            self.file.close().ok();
            self.file = OwnFile::new(spare.join(STATUS_FILE));
        }
    }

    pub fn close(&mut self) {
        self.file.close().ok();
    }
}
