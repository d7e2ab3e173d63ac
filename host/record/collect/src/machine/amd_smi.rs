//! Asks amd-smi's library for what sysfs does not show, as in a virtual machine.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::path::Path;
use std::time::Duration;

use libloading::Library;
use rpc_tool_protocol::loader_message;
use rpc_tool_protocol::rows::Agent;

use super::Settings;
use crate::{Rocm, probe};

const INIT_AMD_GPUS: u64 = 2;
const MEMORY_CLOCK: u32 = 4;

/// `amdsmi_clk_info_t`, with room to grow. The first three fields have not moved since ROCm 5.
#[repr(C)]
#[derive(Default)]
struct ClockInfo {
    current: u32,
    min: u32,
    max: u32,
    rest: [u32; 29],
}

pub(super) fn read(rocm: &Rocm, gpu: &Agent) -> Settings {
    let Some(library) = rocm.library(&["libamd_smi.so"]) else { return Settings::default() };
    // `amdsmi_bdf_t`: the domain above bus, device and function.
    let address = u64::from(gpu.pci_domain) << 16 | u64::from(gpu.pci_location & 0xffff);
    let answer = probe::command(probe::AMD_SMI, &library)
        .and_then(|mut command| probe::output_of(command.arg(address.to_string()), Duration::from_secs(20)))
        .and_then(|text| Ok(serde_json::from_str(text.lines().last().unwrap_or_default())?));
    answer.inspect_err(|error| tracing::debug!("amd-smi's library gave no facts: {error}")).unwrap_or_default()
}

/// The probe process's side: prints the settings of the GPU at a PCI address.
pub(crate) fn serve(library: &Path, address: u64) -> Result<(), String> {
    // SAFETY: the library is amd-smi's, which this process exists to load.
    let library = Box::leak(Box::new(unsafe { Library::new(library) }.map_err(loader_message)?));
    let gpu = open(library, address).map_err(loader_message)?.ok_or("amd-smi does not know the GPU")?;
    let settings = Settings {
        memory_clock_mhz: memory_clock(library, gpu),
        power_level: power_level(library, gpu),
        compute_partition: text(library, c"amdsmi_get_gpu_compute_partition", gpu),
        memory_partition: text(library, c"amdsmi_get_gpu_memory_partition", gpu),
        ..Settings::default()
    };
    println!("\n{}", serde_json::to_string(&settings).map_err(|error| error.to_string())?);
    Ok(())
}

fn open(library: &Library, address: u64) -> Result<Option<*mut c_void>, libloading::Error> {
    type Init = unsafe extern "C" fn(u64) -> u32;
    type Find = unsafe extern "C" fn(u64, *mut *mut c_void) -> u32;
    let mut gpu = std::ptr::null_mut();
    // SAFETY: the types are those of amdsmi.h, and `gpu` outlives the calls.
    let found = unsafe {
        let find = library.get::<Find>(c"amdsmi_get_processor_handle_from_bdf")?;
        library.get::<Init>(c"amdsmi_init")?(INIT_AMD_GPUS) == 0
            && [address, address & !super::PCI_FUNCTION].into_iter().any(|address| find(address, &mut gpu) == 0)
    };
    Ok(found.then_some(gpu))
}

fn memory_clock(library: &Library, gpu: *mut c_void) -> Option<u32> {
    type Get = unsafe extern "C" fn(*mut c_void, u32, *mut ClockInfo) -> u32;
    let mut info = ClockInfo::default();
    // SAFETY: the type is that of amdsmi.h, and `info` is larger than the library's struct.
    let status = unsafe { library.get::<Get>(c"amdsmi_get_clock_info").ok()?(gpu, MEMORY_CLOCK, &mut info) };
    Some(info.max).filter(|&mhz| status == 0 && mhz != 0 && mhz != u32::MAX)
}

fn power_level(library: &Library, gpu: *mut c_void) -> Option<String> {
    type Get = unsafe extern "C" fn(*mut c_void, *mut u32) -> u32;
    let mut level = u32::MAX;
    // SAFETY: the type is that of amdsmi.h, and `level` outlives the call.
    let status = unsafe { library.get::<Get>(c"amdsmi_get_gpu_perf_level").ok()?(gpu, &mut level) };
    super::POWER_LEVELS.get(level as usize).filter(|_| status == 0).map(|(of_driver, _)| (*of_driver).to_owned())
}

fn text(library: &Library, function: &CStr, gpu: *mut c_void) -> Option<String> {
    type Get = unsafe extern "C" fn(*mut c_void, *mut u8, u32) -> u32;
    let mut buffer = [0; 256];
    // SAFETY: the type is that of amdsmi.h, and the length is the buffer's.
    let status = unsafe { library.get::<Get>(function).ok()?(gpu, buffer.as_mut_ptr(), buffer.len() as u32) };
    let text = CStr::from_bytes_until_nul(&buffer).ok()?.to_str().ok()?;
    (status == 0 && !text.is_empty()).then(|| text.to_owned())
}
