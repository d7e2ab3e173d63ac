//! Safe forms of the few system calls that the standard library lacks.
#![allow(unsafe_code)]

use std::fs::File;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

pub(crate) fn user_id() -> u32 {
    // SAFETY: it takes no arguments and cannot fail.
    unsafe { libc::geteuid() }
}

/// Whether the dynamic loader could map the file as code: `noexec` mounts and security modules forbid it.
pub(crate) fn may_map_executable(file: &File) -> bool {
    let protection = libc::PROT_READ | libc::PROT_EXEC;
    // SAFETY: the kernel picks the address, and the mapping is removed without being touched.
    unsafe {
        let address = libc::mmap(std::ptr::null_mut(), 1, protection, libc::MAP_PRIVATE, file.as_raw_fd(), 0);
        address != libc::MAP_FAILED && libc::munmap(address, 1) == 0
    }
}

pub(crate) fn send_signal(pid: u32, signal: i32) {
    // 0 and negative numbers would address whole groups of processes.
    if let Ok(pid @ 1..) = i32::try_from(pid) {
        // SAFETY: it passes no memory.
        unsafe { libc::kill(pid, signal) };
    }
}

pub(crate) fn rename_process(name: &std::ffi::CStr) {
    // SAFETY: the kernel reads at most 16 bytes of the string, up to its end.
    unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
}

/// Whether the signal is ignored, as `nohup` leaves it.
pub(crate) fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and a null new action only reads the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Has the kernel send the child SIGTERM if the thread that spawns it dies first.
pub(crate) fn end_with_parent(command: &mut Command) {
    // SAFETY: `prctl` is a plain system call, so it may run between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong);
            Ok(())
        });
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Read,
    Write,
}

/// Waits until a read, or a write of up to `PIPE_BUF` bytes, would return at once. False if time ran out.
pub(crate) fn is_ready(file: BorrowedFd, direction: Direction, patience: Duration) -> bool {
    let events = match direction {
        Direction::Read => libc::POLLIN,
        Direction::Write => libc::POLLOUT,
    };
    let mut entry = libc::pollfd { fd: file.as_raw_fd(), events, revents: 0 };
    // SAFETY: `entry` is the one element that the count promises.
    unsafe { libc::poll(&mut entry, 1, patience.as_millis() as i32) > 0 }
}
