//! Catches the signals that would end `rpc`, so that it can stop the application first and keep what was collected.

use std::io;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

use crate::system_calls::is_ignored;

const STOPPING: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];
/// Schedulers send these to announce a time limit. They are the application's business.
const PASSED_ON: [i32; 2] = [SIGUSR1, SIGUSR2];

#[derive(Debug, Clone, Copy)]
pub(crate) struct Signal {
    pub number: i32,
    /// The terminal sent it, and so the application has it already.
    pub from_terminal: bool,
    pub arrived: Instant,
}

impl Signal {
    pub fn stops(self) -> bool {
        STOPPING.contains(&self.number)
    }
}

pub(crate) struct Signals {
    arrivals: Receiver<Signal>,
    first_stop: Option<u8>,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let caught = STOPPING.into_iter().chain(PASSED_ON).filter(|&signal| !is_ignored(signal)).chain([SIGCHLD]);
        let mut signals = SignalsInfo::<WithRawSiginfo>::new(caught.collect::<Vec<_>>())?;
        let (sender, arrivals) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            for info in &mut signals {
                let from_terminal = info.si_code == libc::SI_KERNEL;
                let signal = Signal { number: info.si_signo, from_terminal, arrived: Instant::now() };
                // Once nobody listens, the signal has its usual effect again.
                if sender.send(signal).is_err() && signal.stops() {
                    _ = signal_hook::low_level::emulate_default_handler(signal.number);
                }
            }
        })?;
        Ok(Self { arrivals, first_stop: None })
    }

    /// Sleeps until a signal comes, a child ends or time is up.
    pub fn wait(&mut self, patience: Duration) -> Option<Signal> {
        let signal = self.arrivals.recv_timeout(patience).ok().filter(|signal| signal.number != SIGCHLD)?;
        if signal.stops() {
            self.first_stop.get_or_insert(signal.number as u8);
        }
        Some(signal)
    }

    /// The first signal so far that asked `rpc` to stop.
    pub fn stop(&mut self) -> Option<u8> {
        let waiting = self.arrivals.try_iter().find(|signal| signal.stops());
        self.first_stop = self.first_stop.or(waiting.map(|signal| signal.number as u8));
        self.first_stop
    }
}
