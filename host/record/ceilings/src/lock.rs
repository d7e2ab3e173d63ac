//! Keeps two runs of the benchmarks, by any users, off one GPU.

use std::fs::{File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::Device;

/// Waits for the GPU's turn. The lock lasts as long as the file is open, so a killed process leaves none behind.
pub fn acquire(folder: &Path, device: &Device) -> io::Result<File> {
    // Partitions of one GPU differ only in their PCI function, and share its memory and its power.
    let slot = device.pci_address.split('.').next().unwrap_or_default();
    let path = folder.join(format!("rpc-benchmark-{}.lock", rpc_model::text::key(slot)));
    let file = match File::create_new(&path) {
        Ok(file) => {
            file.set_permissions(Permissions::from_mode(0o644))?;
            file
        }
        Err(_) => File::open(&path)?,
    };
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            tracing::warn!("Waiting for another process that is benchmarking the GPU at {slot}.");
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_is_held_until_its_lock_is_dropped_and_other_gpus_are_free() {
        let folder = tempfile::tempdir().unwrap();
        let at = |address: &str| Device { pci_address: address.into(), ..Device::default() };
        let held = acquire(folder.path(), &at("0000:0c:00.1")).unwrap();
        let rival = File::open(folder.path().join("rpc-benchmark-0000_0c_00.lock")).unwrap();
        assert!(matches!(rival.try_lock(), Err(TryLockError::WouldBlock)));
        acquire(folder.path(), &at("0000:0d:00.0")).unwrap();
        drop(held);
        rival.lock().unwrap();
    }
}
