//! Disassembles with ROCm's code object manager, in a probe process: it aborts on some inputs.
#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, OsString, c_char, c_void};
use std::io;
use std::ops::Range;
use std::path::Path;

use libloading::Library;
use rpc_tool_protocol::loader_message;

use super::{Decoded, PATIENCE};
use crate::probe;
use crate::sampling::code_file::CodeFile;

const DATA_KIND_EXECUTABLE: u32 = 8;
/// Every instruction is a whole number of these bytes.
const WORD: u64 = 4;

type Handle = u64;
type Status = u32;
type Read = unsafe extern "C" fn(u64, *mut u8, u64, *mut c_void) -> u64;
type Print = unsafe extern "C" fn(*const c_char, *mut c_void);
type Annotate = extern "C" fn(u64, *mut c_void);

pub(super) fn disassemble(library: &Path, file: &Path, ranges: &[Range<u64>]) -> io::Result<Decoded> {
    let mut command = probe::command(probe::DISASSEMBLE, library)?;
    command.arg(file).args(ranges.iter().map(|range| format!("{}..{}", range.start, range.end)));
    let answer = probe::output_of(&mut command, PATIENCE)?;
    Ok(serde_json::from_str(answer.lines().last().unwrap_or_default())?)
}

/// What comgr's callbacks work on.
struct Window<'a> {
    start: u64,
    bytes: &'a [u8],
    text: Option<String>,
}

unsafe extern "C" fn read(from: u64, to: *mut u8, wanted: u64, window: *mut c_void) -> u64 {
    // SAFETY: comgr hands back the window that `serve` gave it.
    let window = unsafe { &*window.cast::<Window>() };
    let rest = from.checked_sub(window.start).and_then(|skipped| window.bytes.get(skipped as usize..)).unwrap_or(&[]);
    let count = rest.len().min(wanted as usize);
    // SAFETY: `to` has room for `wanted` bytes.
    unsafe { to.copy_from_nonoverlapping(rest.as_ptr(), count) };
    count as u64
}

unsafe extern "C" fn print(text: *const c_char, window: *mut c_void) {
    // SAFETY: comgr hands back the window that `serve` gave it, and a C string that lives until this returns.
    let (window, text) = unsafe { (&mut *window.cast::<Window>(), CStr::from_ptr(text).to_string_lossy()) };
    window.text = Some(text.trim().to_owned());
}

extern "C" fn annotate(_address: u64, _window: *mut c_void) {}

/// A disassembler for the GPU that `image` was compiled for; or None if comgr does not know that GPU.
fn open(library: &Library, image: &[u8]) -> Result<Option<Handle>, libloading::Error> {
    type Create = unsafe extern "C" fn(u32, *mut Handle) -> Status;
    type Fill = unsafe extern "C" fn(Handle, usize, *const u8) -> Status;
    type Name = unsafe extern "C" fn(Handle, *mut usize, *mut u8) -> Status;
    type Prepare = unsafe extern "C" fn(*const u8, Read, Print, Annotate, *mut Handle) -> Status;
    let (mut data, mut disassembler, mut size) = (0, 0, 0);
    // SAFETY: the types are those of amd_comgr.h, and each length is that of its buffer.
    let is_ready = unsafe {
        let name = library.get::<Name>(c"amd_comgr_get_data_isa_name")?;
        let prepare = library.get::<Prepare>(c"amd_comgr_create_disassembly_info")?;
        let is_named = library.get::<Create>(c"amd_comgr_create_data")?(DATA_KIND_EXECUTABLE, &mut data) == 0
            && library.get::<Fill>(c"amd_comgr_set_data")?(data, image.len(), image.as_ptr()) == 0
            && name(data, &mut size, std::ptr::null_mut()) == 0;
        let mut isa = vec![0; size + 1];
        is_named
            && name(data, &mut size, isa.as_mut_ptr()) == 0
            && prepare(isa.as_ptr(), read, print, annotate, &mut disassembler) == 0
    };
    Ok(is_ready.then_some(disassembler))
}

/// The probe process's side: prints the instructions in these ranges of a code object's addresses.
pub(crate) fn serve(library: &Path, file: &Path, ranges: &[OsString]) -> Result<(), String> {
    type Decode = unsafe extern "C" fn(Handle, u64, *mut c_void, *mut u64) -> Status;
    let image = std::fs::read(file).map_err(|error| error.to_string())?;
    let code = CodeFile::parse(&image)?;
    // SAFETY: the library is comgr, which this process exists to load.
    let library = Box::leak(Box::new(unsafe { Library::new(library) }.map_err(loader_message)?));
    let disassembler = open(library, &image).map_err(loader_message)?.ok_or("it does not know the code's GPU")?;
    // SAFETY: the type is that of amd_comgr.h.
    let decode = unsafe { library.get::<Decode>(c"amd_comgr_disassemble_instruction") }.map_err(loader_message)?;

    let mut decoded = Decoded::new();
    for range in ranges {
        let range = parse_range(range).ok_or("a range is not START..END")?;
        let mut window =
            Window { start: range.start, bytes: code.code(&range).ok_or("it has no such code")?, text: None };
        let mut address = range.start;
        while address < range.end {
            let mut size = 0;
            // SAFETY: the disassembler's callbacks take a window, and both pointers outlive the call.
            let status = unsafe { decode(disassembler, address, std::ptr::from_mut(&mut window).cast(), &mut size) };
            decoded.insert(address, window.text.take().filter(|_| status == 0));
            address += if status == 0 { size.max(WORD) } else { WORD };
        }
    }
    println!("\n{}", serde_json::to_string(&decoded).map_err(|error| error.to_string())?);
    Ok(())
}

fn parse_range(text: &OsStr) -> Option<Range<u64>> {
    let (start, end) = text.to_str()?.split_once("..")?;
    Some(start.parse().ok()?..end.parse().ok()?)
}
