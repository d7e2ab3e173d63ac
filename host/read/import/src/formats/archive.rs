//! A `.tar.gz`, `.tar` or `.zip` archive of any other format. It is unpacked into a private temporary folder.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use rpc_model::{
    ColumnId, CounterBatch, CounterColumn, CounterSource, InputError, Note, RowsDone, Workload, printable,
};
use rpc_os::Scratch;
use tar::EntryType;

use crate::files::names::plain_name;
use crate::files::progress::Progress;
use crate::files::text::{Text, first_bytes, too_compressed};
use crate::registry::{Container, open_in};
use crate::{Importer, Scope, Source, limits};

inventory::submit! {
    Importer { name: "a .tar.gz or .zip archive of one", scope: Scope::Marked, recognizes, read }
}

const ZIP_MARK: &[u8] = b"PK\x03\x04";
const TAR_BLOCK_BYTES: u64 = 512;
const TAR_MARK_AT: usize = 257;

fn recognizes(source: &Source) -> bool {
    let is_tar = || {
        first_bytes(&source.path, 512)
            .is_ok_and(|head| head.get(TAR_MARK_AT..).is_some_and(|rest| rest.starts_with(b"ustar")))
    };
    !source.is_folder && (source.head.starts_with(ZIP_MARK) || is_tar())
}

fn read(source: &Source) -> Result<Workload, InputError> {
    if [".xlsx", ".ods"].iter().any(|ending| plain_name(&source.path).ends_with(ending)) {
        return Err(InputError::new(
            "this is a spreadsheet's own format",
            "Save it as CSV, or pass the profiler's file.",
        ));
    }
    let folder = Scratch::folder_in(&std::env::temp_dir(), "rpc-");
    let mut unpacked = Unpacked {
        archive: source.path.clone(),
        folder: folder.map_err(no_room)?,
        entries: 0,
        has_whole_blocks: true,
        links: Vec::new(),
    };
    let whole = if source.head.starts_with(ZIP_MARK) { unpacked.unzip()? } else { unpacked.untar()? };
    let mut workload = open_in(unpacked.folder.path(), Container::Archive).map_err(|error| unpacked.explain(error))?;
    workload.path.clone_from(&source.path);
    workload.machine.source = workload.machine.source.map(|file| unpacked.shown(&file));
    for note in &mut workload.notes {
        note.text = unpacked.shown_in(&note.text);
    }
    workload.notes.extend((!whole).then(|| crate::notes::cut_off(&source.path)));
    workload.notes.extend((whole && !unpacked.has_whole_blocks).then(|| crate::notes::of_another_length(&source.path)));
    if !unpacked.links.is_empty() {
        let links = rpc_model::listed(&unpacked.links, 5);
        workload
            .notes
            .push(Note::warning(format!("The archive's links are left out: {links}. `tar -h` packs their files.")));
    }
    workload.counters = Box::new(ArchivedCounters { counters: workload.counters, unpacked });
    Ok(workload)
}

struct Unpacked {
    archive: PathBuf,
    folder: Scratch,
    entries: usize,
    /// Its length is a multiple of the block size. If not, bytes were lost or added, and no checksum can say where.
    has_whole_blocks: bool,
    links: Vec<String>,
}

impl Unpacked {
    /// Says whether the archive was whole.
    fn untar(&mut self) -> Result<bool, InputError> {
        let mut archive = tar::Archive::new(Text::open(&self.archive)?);
        let outcome = (|| {
            for entry in archive.entries()? {
                let mut entry = entry?;
                // Links are never followed or made.
                if matches!(entry.header().entry_type(), EntryType::Link | EntryType::Symlink) {
                    self.links.push(printable(&entry.path()?.to_string_lossy()));
                }
                let name =
                    entry.header().entry_type().is_file().then(|| entry.path().map(PathBuf::from)).transpose()?;
                let size = entry.size();
                match self.write(name.as_deref(), &mut entry, size)? {
                    Ok(true) => {}
                    other => return Ok(other),
                }
            }
            Ok(Ok(true))
        })();
        let mut text = archive.into_inner();
        // A whole archive ends in blocks of zeros, at which reading stops.
        let is_short = text.ran_out;
        // The checksum follows the last entry.
        let outcome = outcome.and_then(|written| io::copy(&mut text, &mut io::sink()).map(|_| written));
        self.has_whole_blocks = text.bytes_given.is_multiple_of(TAR_BLOCK_BYTES);
        match outcome {
            Ok(written) => written.map(|whole| whole && !is_short && !text.cut_off),
            Err(_) if is_short || text.cut_off => Ok(false),
            Err(error) => Err(damaged(error)),
        }
    }

    fn unzip(&mut self) -> Result<bool, InputError> {
        let file = File::open(&self.archive).map_err(damaged)?;
        let bytes = file.metadata().map_err(damaged)?.len();
        let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(error.into()))?;
        let progress = Progress::new(&self.archive, bytes, bytes);
        let mut allowed = limits::unpacked_bytes(bytes);
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index).map_err(|error| damaged(error.into()))?;
            let (size, packed) = (entry.size(), entry.compressed_size());
            allowed = allowed
                .checked_sub(size)
                .filter(|_| size <= limits::unpacked_bytes(packed))
                .ok_or_else(too_compressed)?;
            let name =
                entry.is_file().then(|| PathBuf::from(String::from_utf8_lossy(entry.name_raw()).replace('\\', "/")));
            // One byte more, so that the entry's end is reached and its checksum checked.
            if !self.write(name.as_deref(), &mut entry.by_ref().take(size + 1), size).map_err(damaged)?? {
                return Err(damaged(io::Error::other("an entry's size is not the one that it states")));
            }
            progress.advance(packed);
        }
        Ok(true)
    }

    /// Writes an entry that has a name, and says whether it was whole. The outer error is the archive's.
    fn write(
        &mut self,
        name: Option<&Path>,
        content: &mut impl Read,
        size: u64,
    ) -> io::Result<Result<bool, InputError>> {
        self.entries += 1;
        if self.entries > limits::ARCHIVE_ENTRIES {
            let cause = format!("it has more than {} entries, which is the limit", limits::ARCHIVE_ENTRIES);
            return Ok(Err(InputError::new(cause, "Unpack the workload from it, and pass that folder.")));
        }
        let Some(name) = name else { return Ok(Ok(true)) };
        let mut file = match self.create(name) {
            Ok(file) => file,
            Err(error) => return Ok(Err(error)),
        };
        let (mut buffer, mut written) = (vec![0; size.clamp(1, 1 << 18) as usize], 0);
        while let count @ 1.. = content.read(&mut buffer)? {
            if let Err(error) = file.write_all(&buffer[..count]) {
                return Ok(Err(no_room(error)));
            }
            written += count as u64;
        }
        // A cut-off table gets a zero byte at its end, from which the CSV reader knows that its last record is not
        // whole.
        let mark: &[u8] =
            if written < size && name.extension().is_some_and(|ending| ending == "csv") { b"\0" } else { b"" };
        Ok(file.write_all(mark).map(|()| written == size).map_err(no_room))
    }

    fn create(&self, name: &Path) -> Result<File, InputError> {
        if name.components().any(|part| part == Component::ParentDir) {
            let cause = format!("its entry {} points outside the archive", printable(&name.to_string_lossy()));
            return Err(InputError::new(cause, "Pack the workload again from the folder above it."));
        }
        let inside: PathBuf = name.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        self.folder.open(&inside, File::options().write(true).create(true).truncate(true)).map_err(no_room)
    }

    /// An unpacked file's path as the user knows it.
    fn shown(&self, file: &Path) -> PathBuf {
        match file.strip_prefix(self.folder.path()) {
            Ok(inside) => self.archive.iter().chain(inside).collect(),
            Err(_) => file.to_owned(),
        }
    }

    fn shown_in(&self, text: &str) -> String {
        text.replace(&*self.folder.path().to_string_lossy(), &self.archive.to_string_lossy())
    }

    fn explain(&self, error: InputError) -> InputError {
        let (file, cause) = (error.file.map(|file| self.shown(&file)), self.shown_in(&error.cause));
        InputError { file, cause, ..error }
    }
}

fn damaged(error: io::Error) -> InputError {
    match error.kind() {
        ErrorKind::FileTooLarge => too_compressed(),
        _ => InputError::new(
            format!("the archive cannot be unpacked: {error}"),
            "Copy it again, or unpack it yourself and pass the folder.",
        ),
    }
}

fn no_room(error: io::Error) -> InputError {
    let cause = format!("unpacking it in {} failed: {error}", std::env::temp_dir().display());
    if error.kind() == ErrorKind::FileTooLarge {
        return InputError::new(cause, "Raise ulimit -f.");
    }
    InputError::new(cause, "Set TMPDIR to a folder with more room, or unpack it yourself and pass the folder.")
}

/// Keeps the unpacked files for as long as counters may be read from them.
struct ArchivedCounters {
    counters: Box<dyn CounterSource>,
    unpacked: Unpacked,
}

impl CounterSource for ArchivedCounters {
    fn columns(&self) -> &[CounterColumn] {
        self.counters.columns()
    }

    fn batches(&self) -> Vec<Range<usize>> {
        self.counters.batches()
    }

    fn progress(&self) -> RowsDone {
        self.counters.progress()
    }

    fn read(&self, rows: Range<usize>, wanted: &[ColumnId], into: &mut CounterBatch) -> Result<(), InputError> {
        self.counters.read(rows, wanted, into).map_err(|error| self.unpacked.explain(error))
    }
}
