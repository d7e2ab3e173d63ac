//! Keeps measurements between runs, a file for each, named by all that could change it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rpc_model::pack::rooflines::{Benchmark, KernelSource};
use sha2::{Digest, Sha256};

use crate::{Device, Measurement};

pub struct Cache {
    folder: PathBuf,
    circumstances: Sha256,
}

impl Cache {
    pub fn new(folder: &Path, device: &Device, settings: &[String], sources: &[KernelSource]) -> Self {
        let circumstances = format!("{} {device:?} {settings:?} {sources:?}", env!("CARGO_PKG_VERSION"));
        Self { folder: folder.to_owned(), circumstances: Sha256::new_with_prefix(circumstances) }
    }

    fn file(&self, benchmark: &Benchmark) -> PathBuf {
        let hash = self.circumstances.clone().chain_update(format!("{benchmark:?}")).finalize();
        self.folder.join(format!("{hash:x}.json"))
    }

    /// A damaged entry is no entry.
    pub fn get(&self, benchmark: &Benchmark) -> Option<Measurement> {
        let measurement: Measurement = serde_json::from_slice(&std::fs::read(self.file(benchmark)).ok()?).ok()?;
        (measurement.slowest > 0.0 && measurement.best >= measurement.slowest).then_some(measurement)
    }

    pub fn put(&self, benchmark: &Benchmark, measurement: &Measurement) -> io::Result<()> {
        std::fs::create_dir_all(&self.folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(&serde_json::to_vec(measurement)?)?;
        draft.persist(self.file(benchmark))?;
        Ok(())
    }
}
