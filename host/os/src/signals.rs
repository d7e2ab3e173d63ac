//! Safe forms of the calls that handle signals.
#![allow(unsafe_code)]

use std::{mem, ptr};

use libc::{c_int, sighandler_t, sigset_t};

/// It may allocate nothing, and take no lock that its own thread could hold.
pub type Handler = extern "C" fn(c_int);

fn set_of(signals: &[c_int]) -> sigset_t {
    // SAFETY: all zeros is the empty set, and `sigaddset` writes only to it.
    unsafe {
        let mut set = mem::zeroed();
        signals.iter().for_each(|&signal| _ = libc::sigaddset(&mut set, signal));
        set
    }
}

fn all() -> sigset_t {
    let mut set = set_of(&[]);
    // SAFETY: it writes only to the set.
    unsafe { libc::sigfillset(&mut set) };
    set
}

fn action_of(signal: c_int) -> sighandler_t {
    // SAFETY: all zeros is a valid `sigaction`, and a null new action only reads the present one.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction
    }
}

fn set_action(signal: c_int, sa_sigaction: sighandler_t) {
    // SAFETY: the action is the default or a `Handler`.
    unsafe {
        let action = libc::sigaction { sa_sigaction, sa_mask: all(), sa_flags: libc::SA_RESTART, ..mem::zeroed() };
        libc::sigaction(signal, &action, ptr::null_mut());
    }
}

fn change_mask(how: c_int, set: &sigset_t) -> sigset_t {
    let mut before = set_of(&[]);
    // SAFETY: both sets are valid.
    unsafe { libc::pthread_sigmask(how, set, &mut before) };
    before
}

/// Handles the signal, whatever the parent process left set for it.
pub fn catch(signal: c_int, handler: Handler) {
    set_action(signal, handler as sighandler_t);
    change_mask(libc::SIG_UNBLOCK, &set_of(&[signal]));
}

/// Leaves alone a signal that is ignored, as under `nohup`, or that other code handles.
pub fn catch_if_fatal(signal: c_int, handler: Handler) {
    if action_of(signal) == libc::SIG_DFL {
        set_action(signal, handler as sighandler_t);
    }
}

/// Undoes [`catch_if_fatal`].
pub fn release(signal: c_int, handler: Handler) {
    if action_of(signal) == handler as sighandler_t {
        set_action(signal, libc::SIG_DFL);
    }
}

pub fn make_fatal(signal: c_int) {
    set_action(signal, libc::SIG_DFL);
    change_mask(libc::SIG_UNBLOCK, &set_of(&[signal]));
}

/// Ends the process as the signal would have, so that a shell or a scheduler sees why.
pub fn die_of(signal: c_int) -> ! {
    make_fatal(signal);
    // SAFETY: neither call passes memory. The second is reached only in a container's first process.
    unsafe {
        libc::raise(signal);
        libc::_exit(128 + signal)
    }
}

/// No handler runs on this thread while it lives.
pub struct Blocked(sigset_t);

impl Blocked {
    pub fn all() -> Self {
        Self(change_mask(libc::SIG_BLOCK, &all()))
    }
}

impl Drop for Blocked {
    fn drop(&mut self) {
        change_mask(libc::SIG_SETMASK, &self.0);
    }
}
