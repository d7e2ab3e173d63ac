//! NVIDIA GPUs, through CUDA's driver API and NVRTC. The names, types and numbers are those of `cuda.h` and `nvrtc.h`.

use std::ffi::{c_char, c_int, c_uint};
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use rpc_ceilings::vendor::compiler::Compiler;
use rpc_ceilings::vendor::driver::{Driver, Handle, NativeGpu, Statuses};
use rpc_ceilings::vendor::library::{Library, status_text, text_in};
use rpc_ceilings::{Device, Error, checked};

const ATTRIBUTE_CLOCK_RATE: c_int = 13;
const ATTRIBUTE_MULTIPROCESSOR_COUNT: c_int = 16;
const ATTRIBUTE_MEMORY_CLOCK_RATE: c_int = 36;
const ATTRIBUTE_L2_CACHE_SIZE: c_int = 38;
const ATTRIBUTE_CAPABILITY_MAJOR: c_int = 75;
const ATTRIBUTE_CAPABILITY_MINOR: c_int = 76;

/// Makes the first GPU the current one of this thread. Looks for the libraries in `folders`, then on the loader's path.
pub fn open_cuda(folders: &[PathBuf]) -> Result<NativeGpu, Error> {
    type Init = unsafe extern "C" fn(c_uint) -> c_int;
    type GetDevice = unsafe extern "C" fn(*mut c_int, c_int) -> c_int;
    type Retain = unsafe extern "C" fn(*mut Handle, c_int) -> c_int;
    type SetCurrent = unsafe extern "C" fn(Handle) -> c_int;
    let cuda = Library::open("libcuda", &[1], folders)?;
    let (driver, mut handle, mut context) = (driver(cuda)?, 0, null_mut());
    // SAFETY: the types are the header's, and each call writes at most one value.
    unsafe {
        checked!(driver.statuses, cuda.function::<Init>("cuInit")?, 0)?;
        checked!(driver.statuses, cuda.function::<GetDevice>("cuDeviceGet")?, &mut handle, 0)?;
        checked!(driver.statuses, cuda.function::<Retain>("cuDevicePrimaryCtxRetain")?, &mut context, handle)?;
        checked!(driver.statuses, cuda.function::<SetCurrent>("cuCtxSetCurrent")?, context)?;
    }
    let device = describe(cuda, &driver.statuses, handle)?;
    let compiler = compiler(Library::open("libnvrtc", &[13, 12], folders)?, &device)?;
    NativeGpu::new(device, driver, compiler)
}

fn describe(cuda: Library, statuses: &Statuses, handle: c_int) -> Result<Device, Error> {
    type GetText = unsafe extern "C" fn(*mut c_char, c_int, c_int) -> c_int;
    type GetAttribute = unsafe extern "C" fn(*mut c_int, c_int, c_int) -> c_int;
    type GetUuid = unsafe extern "C" fn(*mut [u8; 16], c_int) -> c_int;
    type GetVersion = unsafe extern "C" fn(*mut c_int) -> c_int;
    let text = |function| -> Result<String, Error> {
        let mut buffer = [0u8; 256];
        // SAFETY: both functions that are named below have this type, and the buffer has the stated size.
        unsafe { checked!(statuses, cuda.function::<GetText>(function)?, buffer.as_mut_ptr().cast(), 256, handle) }?;
        Ok(text_in(&buffer))
    };
    let attribute = |which| -> Result<u32, Error> {
        let mut value = 0;
        // SAFETY: the type is the header's.
        unsafe {
            checked!(statuses, cuda.function::<GetAttribute>("cuDeviceGetAttribute")?, &mut value, which, handle)
        }?;
        Ok(value.max(0) as u32)
    };
    let (mut uuid, mut driver_version) = ([0; 16], 0);
    // SAFETY: the types are the header's.
    unsafe {
        checked!(statuses, cuda.function::<GetUuid>("cuDeviceGetUuid_v2")?, &mut uuid, handle)?;
        checked!(statuses, cuda.function::<GetVersion>("cuDriverGetVersion")?, &mut driver_version)?;
    }
    Ok(Device {
        name: text("cuDeviceGetName")?,
        target: format!("sm_{}{}", attribute(ATTRIBUTE_CAPABILITY_MAJOR)?, attribute(ATTRIBUTE_CAPABILITY_MINOR)?),
        pci_address: text("cuDeviceGetPCIBusId")?.to_lowercase(),
        uuid,
        compute_units: attribute(ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
        l2_bytes: attribute(ATTRIBUTE_L2_CACHE_SIZE)?.into(),
        clock_khz: attribute(ATTRIBUTE_CLOCK_RATE)?,
        memory_clock_khz: attribute(ATTRIBUTE_MEMORY_CLOCK_RATE)?,
        driver_version,
    })
}

fn driver(cuda: Library) -> Result<Driver, Error> {
    type ErrorText = unsafe extern "C" fn(c_int, *mut *const c_char) -> c_int;
    // SAFETY: each field's type is that of the function in the header. The error text is null or a static C string.
    unsafe {
        let error_text = cuda.function::<ErrorText>("cuGetErrorString")?;
        let in_words = move |status| {
            let mut text = null();
            (error_text.call)(status, &mut text);
            status_text(text, status)
        };
        Ok(Driver {
            statuses: Statuses(Box::new(in_words)),
            memory_info: cuda.function("cuMemGetInfo_v2")?,
            allocate: cuda.function("cuMemAlloc_v2")?,
            free: cuda.function("cuMemFree_v2")?,
            set_words: cuda.function("cuMemsetD32_v2")?,
            copy_to_host: cuda.function("cuMemcpyDtoH_v2")?,
            load_module: cuda.function("cuModuleLoadData")?,
            unload_module: cuda.function("cuModuleUnload")?,
            find_kernel: cuda.function("cuModuleGetFunction")?,
            launch: cuda.function("cuLaunchKernel")?,
            create_event: cuda.function("cuEventCreate")?,
            destroy_event: cuda.function("cuEventDestroy_v2")?,
            record_event: cuda.function("cuEventRecord")?,
            await_event: cuda.function("cuEventSynchronize")?,
            elapsed_ms: cuda.function("cuEventElapsedTime")?,
        })
    }
}

fn compiler(rtc: Library, device: &Device) -> Result<Compiler, Error> {
    // SAFETY: each field's type is that of the function in the header.
    unsafe {
        Ok(Compiler {
            create: rtc.function("nvrtcCreateProgram")?,
            compile: rtc.function("nvrtcCompileProgram")?,
            log_size: rtc.function("nvrtcGetProgramLogSize")?,
            log: rtc.function("nvrtcGetProgramLog")?,
            code_size: rtc.function("nvrtcGetCUBINSize")?,
            code: rtc.function("nvrtcGetCUBIN")?,
            destroy: rtc.function("nvrtcDestroyProgram")?,
            error_text: rtc.function("nvrtcGetErrorString")?,
            options: vec![format!("--gpu-architecture={}", device.target), "-std=c++17".into()],
        })
    }
}
