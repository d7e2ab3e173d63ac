//! Makes each limit that the kernel enforces with a signal an ordinary error.
#![allow(unsafe_code)]

use std::process::ExitCode;
use std::time::Duration;
use std::{mem, ptr, thread};

use libc::c_int;

use crate::{scratch, signals};

/// The exit code of a process that ran out of memory, CPU time or stack.
pub const EXIT_AT_LIMIT: u8 = 3;

/// A plugin may use 512 KiB of it, and calls into the host, which may call another plugin.
const LEAST_STACK: u64 = 4 << 20;
const OWN_STACK: usize = 8 << 20;
/// glibc reserves 64 MiB of address space for each arena, and would make one for each thread.
const ADDRESS_SPACE_FOR_EACH_ARENA: u64 = 1 << 30;
/// At most this much of a limit on CPU time is kept back for cleaning up.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
enum Resource {
    AddressSpace,
    Data,
    Stack,
    CpuSeconds,
}

fn limit_on(resource: Resource) -> Option<u64> {
    let resource = match resource {
        Resource::AddressSpace => libc::RLIMIT_AS,
        Resource::Data => libc::RLIMIT_DATA,
        Resource::Stack => libc::RLIMIT_STACK,
        Resource::CpuSeconds => libc::RLIMIT_CPU,
    };
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: it writes only to the struct.
    unsafe { libc::getrlimit(resource, &mut limit) };
    (limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur)
}

/// `ulimit -v`, in bytes.
pub fn address_space_limit() -> Option<u64> {
    limit_on(Resource::AddressSpace)
}

/// The lower of `ulimit -v` and `ulimit -d`.
pub(crate) fn memory_limit() -> Option<u64> {
    address_space_limit().into_iter().chain(limit_on(Resource::Data)).min()
}

/// It allocates nothing, so the allocator and a signal's handler can call it.
#[cold]
pub(crate) fn end_with_error(line: &str) -> ! {
    scratch::remove_all();
    // SAFETY: the pointer and the length are those of one string.
    unsafe {
        libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len());
        libc::_exit(EXIT_AT_LIMIT.into())
    }
}

/// The write that passed `ulimit -f` then fails. Ignoring the signal would do too, but the application would inherit that.
extern "C" fn on_file_too_large(_: c_int) {}

extern "C" fn on_cpu_limit(_: c_int) {
    end_with_error("error: out of CPU time. Raise ulimit -t, or run it in a job on a compute node.\n")
}

/// `ulimit -t` sets the hard limit too, at which the kernel kills without warning. No child inherits this timer.
fn warn_before(limit: Duration) {
    let at = limit - (limit / 4).min(TIME_TO_CLEAN_UP);
    // SAFETY: all zeros is valid for each struct, and the calls read and write only those.
    unsafe {
        let (mut event, mut when, mut timer): (libc::sigevent, libc::itimerspec, libc::timer_t) = mem::zeroed();
        (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_SIGNAL, libc::SIGXCPU);
        when.it_value = libc::timespec { tv_sec: at.as_secs() as _, tv_nsec: at.subsec_nanos().into() };
        if libc::timer_create(libc::CLOCK_PROCESS_CPUTIME_ID, &mut event, &mut timer) == 0 {
            libc::timer_settime(timer, libc::TIMER_ABSTIME, &when, ptr::null_mut());
        }
    }
}

/// Runs the whole program. No limit is changed, since a profiled application inherits them.
pub fn within_limits(program: fn() -> ExitCode) -> ExitCode {
    signals::catch_if_fatal(libc::SIGXFSZ, on_file_too_large);
    signals::catch_if_fatal(libc::SIGXCPU, on_cpu_limit);
    if let Some(seconds) = limit_on(Resource::CpuSeconds) {
        warn_before(Duration::from_secs(seconds));
    }
    #[cfg(target_env = "gnu")]
    if let Some(bytes) = address_space_limit() {
        let arenas = (bytes / ADDRESS_SPACE_FOR_EACH_ARENA).clamp(1, c_int::MAX as u64);
        // SAFETY: it only tunes the allocator.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas as c_int) };
    }
    if limit_on(Resource::Stack).is_none_or(|bytes| bytes >= LEAST_STACK) {
        return program();
    }
    // The limit holds only for the first thread.
    match thread::Builder::new().stack_size(OWN_STACK).spawn(program) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => end_with_error("error: the stack is too small, and no thread can start. Raise ulimit -s to 4096.\n"),
    }
}
