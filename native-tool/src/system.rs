//! The few things that the tool needs from the C library.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, OsStr, c_int, c_void};
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub fn host_name() -> String {
    let mut name = [0_u8; 256];
    // SAFETY: the call writes at most the given length, which leaves the last zero in place.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
    CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned()
}

/// The SDK's clock.
pub fn boot_time_ns() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_BOOTTIME, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Ask only once the GPU is open: the answer is kept, and a forked child would inherit it.
pub fn thread_id() -> u64 {
    thread_local! {
        static KNOWN: Cell<u64> = const { Cell::new(0) };
    }
    if KNOWN.get() == 0 {
        // SAFETY: the call takes no arguments and cannot fail.
        KNOWN.set(unsafe { libc::syscall(libc::SYS_gettid) } as u64);
    }
    KNOWN.get()
}

/// Whether it happened in time. This may be called in a signal handler.
pub fn wait_until(patience: Duration, has_happened: impl Fn() -> bool) -> bool {
    let began = Instant::now();
    while !has_happened() && began.elapsed() < patience {
        thread::sleep(Duration::from_micros(200));
    }
    has_happened()
}

/// `ulimit -f`, in bytes. A write beyond it raises a signal that would kill the application.
pub fn file_size_limit() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a live `rlimit`.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    limit.rlim_cur
}

/// Starts a thread that takes none of the application's signals.
pub fn spawn_with_signals_blocked(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: `sigfillset` initialises `all`, and `pthread_sigmask` initialises `before`.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
    }
    let thread = thread::Builder::new().name(name.into()).spawn(work);
    // SAFETY: `before` was initialised above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut()) };
    thread
}

/// `handler` runs in each forked child, and may do nothing but store to atomics.
pub fn after_fork_in_child(handler: extern "C" fn()) {
    // SAFETY: the handler is a plain function, which the C library forgets if this library is unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}

/// `handler` runs at `exit`, before the handlers that were registered earlier, and is given the exit status.
pub fn on_exit(handler: extern "C" fn(c_int, *mut c_void)) {
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), data: *mut c_void) -> c_int;
    }
    // SAFETY: the handler is a plain function of this library, which is never unloaded.
    unsafe { on_exit(handler, std::ptr::null_mut()) };
}

/// Writes out C's streams, and ends the process without its remaining exit handlers.
pub fn exit_at_once(status: c_int) -> ! {
    // SAFETY: a null stream means all of them.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(status)
    }
}

/// `handler` runs before `_exit` and `exec`, if `rpc` has preloaded the library that catches those.
pub fn before_abrupt_end(handler: extern "C" fn(may_return: bool)) {
    // SAFETY: the symbol is an atomic pointer to a function of this type: see `preload/abrupt_ends.c`.
    let hook =
        unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"rpc_before_abrupt_end".as_ptr()).cast::<AtomicPtr<()>>().as_ref() };
    hook.inspect(|hook| hook.store(handler as *mut (), SeqCst));
}

/// The loaded library that holds this address.
pub fn library_at(address: *const c_void) -> Option<PathBuf> {
    let mut place = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` takes any address. When it succeeds it fills `place`, whose file name is a C string.
    let name = unsafe {
        (libc::dladdr(address, place.as_mut_ptr()) != 0).then(|| CStr::from_ptr(place.assume_init().dli_fname))
    };
    Some(OsStr::from_bytes(name?.to_bytes()).into())
}

/// The last resort, for what cannot reach the status file. Unlike `eprintln!` it survives a closed standard error.
pub fn complain(message: &str) {
    io::stderr().write_all(format!("rpc: {message}\n").as_bytes()).ok();
}

/// Unlike dropping the file, this tells of a write that failed late.
pub fn close(file: std::fs::File) -> io::Result<()> {
    // SAFETY: the descriptor is open, and no longer owned by anything else.
    let status = unsafe { libc::close(std::os::fd::IntoRawFd::into_raw_fd(file)) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Keeps this library loaded for good, since its thread may outlive whoever opened it. It also runs the library's
/// constructors, which fill the registry: when it is preloaded, the SDK can call it before the loader has run them.
pub fn pin_this_library() {
    let mut place = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` fills `place` when it succeeds, and its file name is then this library's.
    unsafe {
        if libc::dladdr(pin_this_library as *const libc::c_void, place.as_mut_ptr()) != 0 {
            libc::dlopen(place.assume_init().dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
        }
    }
}
