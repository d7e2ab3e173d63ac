//! Streams rows to the process's tables in bounded memory, and keeps its status file current.
//!
//! A callback only encodes its row into memory. A thread of the tool's own writes them out.

mod files;
mod registry;

use crate::{lock, system};
pub use files::OwnFile;
use files::StatusFile;
use rpc_tool_protocol::rows::{Column, CounterLayout, CounterValues, Launch};
use rpc_tool_protocol::{Frame, Problem, ProblemKind, Request, Row, SdkVersion, State, Status};
use rpc_tool_protocol::{table_file_name, table_header};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant, SystemTime};

/// The most that a kill can lose.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);
const STATUS_INTERVAL: Duration = Duration::from_millis(500);
/// With this much in memory the thread is woken early.
const WAKE_BYTES: usize = 128 << 10;
/// With this much the disk is not keeping up, and the callback waits for it.
const WAIT_BYTES: usize = 1 << 20;
/// How many flushes the SDK's threads may make themselves at once, and how many more with each `FLUSH_INTERVAL`.
const EAGER_FLUSHES: u32 = 200;
const EAGER_FLUSHES_EARNED: u32 = 5;
/// The thread that waits for a last write may have been interrupted while it held a lock that the write needs.
const LAST_WRITE_PATIENCE: Duration = Duration::from_secs(2);
const MOST_PROBLEMS: usize = 32;

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub dispatches: u64,
    pub selected: u64,
    pub counted: u64,
    pub left_out: u64,
    pub unattributed: u64,
}

/// What the writing thread does for a thread that is about to end the process.
#[derive(Debug, Clone, Copy)]
pub enum LastWrite {
    Flush = 1,
    Finish = 2,
}

impl Tally {
    /// Whether a count is no longer 0. The host reads 0 as "none at all", so the status must be written at once.
    fn has_left_zero_since(self, told: &Status) -> bool {
        let now = [self.dispatches, self.selected, self.counted, self.left_out, self.unattributed];
        let before = [told.dispatches, told.selected, told.counted, told.left_out, told.unattributed];
        now.into_iter().zip(before).any(|(now, before)| now > 0 && before == 0)
    }
}

/// Rows not yet written, a frame for each table.
#[derive(Default)]
struct Pending {
    frames: Vec<Frame>,
    bytes: usize,
    tally: Tally,
    layouts: u32,
}

struct Disk {
    tables: Vec<OwnFile>,
    /// Swapped with the pending ones, so that callbacks go on while these are written.
    frames: Vec<Frame>,
    status: Status,
    status_file: StatusFile,
    has_failed: bool,
}

/// Lock `disk` before `pending`.
pub struct Output {
    tables: Vec<&'static str>,
    pending: Mutex<Pending>,
    disk: Mutex<Disk>,
    has_stopped: AtomicBool,
    eager_flushes: AtomicU32,
    /// A [`LastWrite`] that is waited for, or 0.
    last_write: AtomicU8,
    flusher: OnceLock<Option<Thread>>,
}

/// Sleeps long enough for the writing thread to flush. For a thread that may take no lock.
pub fn wait_for_a_flush() {
    thread::sleep(2 * FLUSH_INTERVAL);
}

fn status_of_this_process(sdk: SdkVersion) -> Status {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let program = std::env::current_exe().ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    Status {
        host: system::host_name(),
        parent_pid: std::os::unix::process::parent_id(),
        program: program.unwrap_or_default(),
        ..Status::new(std::process::id(), now.as_nanos() as u64, sdk)
    }
}

impl Output {
    pub fn create(request: &Request, sdk: SdkVersion) -> Arc<Self> {
        let status = status_of_this_process(sdk);
        let (folder, made) = files::make_folder(&request.output, &status);
        let mut status_file = StatusFile::new(request, &folder);
        let ready = made.and_then(|()| status_file.reserve(&status));
        let tables: Vec<_> = registry::in_order().iter().map(|writer| writer.table).collect();
        // The room is reserved now, and costs no memory until it is used. A callback that allocated could be
        // interrupted by a signal handler that calls `exit`, which would then wait for ever for the allocator's lock.
        let frames = || tables.iter().map(|_| Frame::with_room_for(WAIT_BYTES + WAKE_BYTES)).collect();
        let files = tables.iter().map(|table| OwnFile::new(folder.join(table_file_name(table)))).collect();
        let output = Self {
            pending: Mutex::new(Pending { frames: frames(), ..Pending::default() }),
            disk: Mutex::new(Disk { tables: files, frames: frames(), status, status_file, has_failed: false }),
            tables,
            has_stopped: AtomicBool::new(false),
            eager_flushes: AtomicU32::new(EAGER_FLUSHES),
            last_write: AtomicU8::new(0),
            flusher: OnceLock::new(),
        };
        ready.unwrap_or_else(|problem| output.report(problem));
        Arc::new(output)
    }

    pub fn start_flushing(self: &Arc<Self>) {
        let output = Arc::clone(self);
        // Without the thread, callbacks still write whenever memory fills or the GPU goes idle.
        let spawn = || system::spawn_with_signals_blocked("rpc-flush", move || output.keep_flushing()).ok();
        self.flusher.get_or_init(|| spawn().map(|handle| handle.thread().clone()));
    }

    fn keep_flushing(&self) {
        let (mut earned_at, mut status_at) = (Instant::now(), Instant::now());
        while !self.has_stopped() {
            thread::park_timeout(FLUSH_INTERVAL);
            self.make_last_write();
            let mut disk = lock(&self.disk);
            let progress = |status: &Status| (status.dispatches, status.counted);
            self.flush_to(&mut disk);
            if status_at.elapsed() >= STATUS_INTERVAL && progress(&disk.status) != self.progress() {
                self.write_status(&mut disk);
                status_at = Instant::now();
            }
            if earned_at.elapsed() >= FLUSH_INTERVAL {
                self.eager_flushes
                    .store(EAGER_FLUSHES.min(self.eager_flushes.load(Relaxed) + EAGER_FLUSHES_EARNED), Relaxed);
                earned_at = Instant::now();
            }
        }
    }

    fn make_last_write(&self) {
        match self.last_write.load(SeqCst) {
            0 => return,
            asked if asked == LastWrite::Finish as u8 => self.finish(),
            _ => {
                let mut disk = lock(&self.disk);
                self.flush_to(&mut disk);
                self.write_status(&mut disk);
            }
        }
        self.last_write.store(0, SeqCst);
    }

    /// Leaves the work to the writing thread, and waits for it. This takes no lock and allocates nothing.
    pub fn await_last_write(&self, write: LastWrite) {
        if let Some(Some(flusher)) = self.flusher.get() {
            self.last_write.store(write as u8, SeqCst);
            flusher.unpark();
            system::wait_until(LAST_WRITE_PATIENCE, || self.last_write.load(SeqCst) == 0);
        }
    }

    /// Whether rows are no longer taken: the recording has ended or failed.
    pub fn has_stopped(&self) -> bool {
        self.has_stopped.load(Relaxed)
    }

    pub fn tally(&self) -> Tally {
        lock(&self.pending).tally
    }

    fn progress(&self) -> (u64, u64) {
        let tally = self.tally();
        (tally.dispatches, tally.counted)
    }

    pub fn write<R: Row>(&self, row: &R) {
        self.push(lock(&self.pending), row, |_| {});
    }

    pub fn write_launch(&self, launch: &Launch) {
        let pending = lock(&self.pending);
        let is_first = pending.tally.dispatches == 0 || pending.tally.selected == 0 && launch.counter_set.is_some();
        self.push(pending, launch, |tally| {
            tally.dispatches += 1;
            tally.selected += u64::from(launch.counter_set.is_some());
        });
        // So that a process which ends at once without its exit handlers is known to have launched something.
        if is_first {
            self.flush();
        }
    }

    /// For a dispatch that is selected, but has no counter set.
    pub fn count_as_selected(&self) {
        lock(&self.pending).tally.selected += 1;
    }

    pub fn count_as_unattributed(&self) {
        lock(&self.pending).tally.unattributed += 1;
    }

    pub fn leave_out_launch(&self) {
        lock(&self.pending).tally.left_out += 1;
    }

    pub fn write_values(&self, values: &CounterValues) {
        self.push(lock(&self.pending), values, |tally| tally.counted += 1);
    }

    /// Gives the layout the next id.
    pub fn write_layout(&self, counter_set: u32, columns: Vec<Column>) -> CounterLayout {
        let mut pending = lock(&self.pending);
        let layout = CounterLayout { id: pending.layouts, counter_set, columns };
        pending.layouts += 1;
        self.push(pending, &layout, |_| {});
        layout
    }

    fn push<R: Row>(&self, mut pending: MutexGuard<'_, Pending>, row: &R, count: impl FnOnce(&mut Tally)) {
        if self.has_stopped() {
            return;
        }
        count(&mut pending.tally);
        let table = self.tables.iter().position(|table| *table == R::TABLE).expect("every table is in the registry");
        let frame = &mut pending.frames[table];
        let before = frame.payload_bytes();
        frame.push(row);
        let added = frame.payload_bytes() - before;
        pending.bytes += added;
        let bytes = pending.bytes;
        drop(pending);
        if bytes >= WAIT_BYTES {
            self.flush();
        } else if (WAKE_BYTES..WAKE_BYTES + added).contains(&bytes)
            && let Some(Some(flusher)) = self.flusher.get()
        {
            flusher.unpark();
        }
    }

    pub fn flush(&self) {
        self.flush_to(&mut lock(&self.disk));
    }

    /// Flushes on this thread, unless that has been done too often to be cheap.
    pub fn flush_if_affordable(&self) {
        if self.eager_flushes.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok() {
            self.flush();
        }
    }

    fn flush_to(&self, disk: &mut Disk) {
        {
            let mut pending = lock(&self.pending);
            std::mem::swap(&mut pending.frames, &mut disk.frames);
            pending.bytes = 0;
        }
        let mut written = Ok(());
        for (file, frame) in disk.tables.iter_mut().zip(&mut disk.frames).filter(|(_, frame)| frame.payload_bytes() > 0)
        {
            if written.is_ok() && !disk.has_failed {
                let header = if file.is_empty() { file.append(&table_header()) } else { Ok(()) };
                written = header.and_then(|()| file.append(frame.seal()));
            }
            frame.clear();
        }
        if let Err(problem) = written {
            disk.has_failed = true;
            self.report_to(disk, problem);
        } else if !self.has_stopped() && self.tally().has_left_zero_since(&disk.status) {
            self.write_status(disk);
        }
    }

    /// Each problem is reported once. One that ends the recording does so here.
    pub fn report(&self, problem: Problem) {
        let mut disk = lock(&self.disk);
        if problem.kind == ProblemKind::Internal {
            // A panic may have left half a row in memory.
            disk.has_failed = true;
        }
        self.report_to(&mut disk, problem);
    }

    fn report_to(&self, disk: &mut Disk, new: Problem) {
        let ends_recording = new.kind.ends_recording() && !self.has_stopped.swap(true, SeqCst);
        let problems = &mut disk.status.problems;
        if !problems.contains(&new) && (ends_recording || problems.len() < MOST_PROBLEMS) {
            problems.push(new);
            self.write_status(disk);
        }
    }

    fn write_status(&self, disk: &mut Disk) {
        Tally {
            dispatches: disk.status.dispatches,
            selected: disk.status.selected,
            counted: disk.status.counted,
            left_out: disk.status.left_out,
            unattributed: disk.status.unattributed,
        } = self.tally();
        disk.status_file.write(&disk.status);
    }

    pub fn finish(&self) {
        let disk = &mut *lock(&self.disk);
        self.has_stopped.store(true, SeqCst);
        self.flush_to(disk);
        let closed: Vec<_> = disk.tables.iter_mut().map(OwnFile::close).collect();
        if let Some(Err(problem)) = closed.into_iter().find(Result::is_err).filter(|_| !disk.has_failed) {
            self.report_to(disk, problem);
        }
        disk.status.state = State::Finished;
        self.write_status(disk);
        disk.status_file.close();
        // A process can be attached many times, and its recordings are never freed.
        disk.frames.fill_with(Frame::default);
        lock(&self.pending).frames.fill_with(Frame::default);
    }
}
