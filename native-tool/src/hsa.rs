//! Hooks into the HSA runtime's queues, to learn which thread took each slot and which slot the SDK is looking at.
//!
//! The layouts are those of ROCr's `hsa_api_trace.h`. Its tables only ever grow at the end.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::SeqCst;
use std::{mem, ptr};

/// Places in `CoreApiTable`. A function on the write index has one for each memory order.
const QUEUE_CREATE: usize = 7;
const QUEUE_DESTROY: usize = 9;
const LOAD_WRITE_INDEX: usize = 14;
const STORE_WRITE_INDEX: usize = 15;
const SWAP_WRITE_INDEX: usize = 17;
const ADD_WRITE_INDEX: usize = 21;
const CORE_FUNCTIONS: usize = 25;
/// In `AmdExtTable`.
const INTERCEPT_REGISTER: usize = 38;
/// Of both tables.
const MAJOR_VERSION: u32 = 2;
const SUCCESS: u32 = 0;
const KERNEL_DISPATCH: u8 = 2;

#[repr(C)]
struct Table<const FUNCTIONS: usize> {
    major_version: u32,
    bytes: u32,
    _unread: [u32; 2],
    functions: [AtomicPtr<c_void>; FUNCTIONS],
}

/// `HsaApiTable`, prefix
#[repr(C)]
struct Tables {
    _version: [u32; 4],
    core: *const Table<CORE_FUNCTIONS>,
    amd: *const Table<{ INTERCEPT_REGISTER + 1 }>,
}

/// An AQL packet, whose first byte is its type.
type Packet = [u8; 64];
type Writer = unsafe extern "C" fn(*const Packet, u64);
type Interceptor = unsafe extern "C" fn(*const Packet, u64, u64, Queue, Writer);
type CreateQueue = unsafe extern "C" fn(u64, u32, u32, usize, usize, u32, u32, *mut Queue) -> u32;

/// The address of an `hsa_queue_t`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Queue(pub usize);

/// Each is called on the application's thread.
pub struct Listener {
    /// With its number of slots. Only a queue whose packets can be intercepted late is announced.
    pub created: fn(Queue, u32),
    pub destroyed: fn(Queue),
    /// Called before the packets in these slots are valid.
    pub reserved: fn(Queue, Range<u64>),
}

/// What the SDK is enqueuing on this thread.
pub enum Intercepted {
    Slot(Queue, u64),
    /// A packet of a batch that cannot be told from the others.
    UnknownSlot,
    /// Of a queue that was never announced.
    OtherQueue,
}

#[derive(Clone, Copy)]
struct Batch {
    queue: Queue,
    first_slot: u64,
    packets: *const [Packet],
    next: usize,
}

thread_local! {
    static BATCH: Cell<Option<Batch>> = const { Cell::new(None) };
}

static LISTENER: OnceLock<Listener> = OnceLock::new();
static ORIGINALS: [AtomicPtr<c_void>; CORE_FUNCTIONS] = [const { AtomicPtr::new(ptr::null_mut()) }; CORE_FUNCTIONS];
static REGISTER_INTERCEPTOR: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());

/// Does nothing to tables of another layout. Every queue is then an [`Intercepted::OtherQueue`].
///
/// # Safety
/// `tables` is the runtime's `HsaApiTable`.
pub unsafe fn hook_queues(tables: *const c_void, listener: Listener) -> Option<()> {
    // SAFETY: the caller's promise.
    let (core, amd) = unsafe {
        let tables = tables.cast::<Tables>().as_ref()?;
        (known_table(tables.core)?, known_table(tables.amd)?)
    };
    LISTENER.get_or_init(|| listener);
    REGISTER_INTERCEPTOR.store(amd.functions[INTERCEPT_REGISTER].load(SeqCst), SeqCst);
    ORIGINALS[LOAD_WRITE_INDEX].store(core.functions[LOAD_WRITE_INDEX].load(SeqCst), SeqCst);
    let replace = |place: usize, hook: *mut c_void| {
        let original = core.functions[place].load(SeqCst);
        // A runtime that is shut down and started again may announce the same table.
        if original != hook {
            ORIGINALS[place].store(original, SeqCst);
            core.functions[place].store(hook, SeqCst);
        }
    };
    macro_rules! replace_each_order {
        ($hook:ident, $first:ident + [$($order:literal),*]) => {
            $(replace($first + $order, $hook::<{ $first + $order }> as *mut c_void);)*
        };
    }
    replace_each_order!(store_write_index, STORE_WRITE_INDEX + [0, 1]);
    replace_each_order!(swap_write_index, SWAP_WRITE_INDEX + [0, 1, 2, 3]);
    replace_each_order!(add_write_index, ADD_WRITE_INDEX + [0, 1, 2, 3]);
    replace(QUEUE_DESTROY, destroy_queue as *mut c_void);
    replace(QUEUE_CREATE, create_queue as *mut c_void);
    Some(())
}

/// # Safety
/// `table` is null, or one of the runtime's tables.
unsafe fn known_table<const FUNCTIONS: usize>(table: *const Table<FUNCTIONS>) -> Option<&'static Table<FUNCTIONS>> {
    // SAFETY: every table starts with its version and size, and lives as long as the process.
    unsafe {
        let start = table.cast::<Table<0>>().as_ref()?;
        (start.major_version == MAJOR_VERSION && start.bytes as usize >= size_of::<Table<FUNCTIONS>>()).then(|| &*table)
    }
}

/// Moves on to the next kernel of the batch that this thread is intercepting. Call it once for each dispatch.
pub fn next_intercepted() -> Intercepted {
    let Some(batch) = BATCH.get() else { return Intercepted::OtherQueue };
    // SAFETY: the batch is set only while `intercept` holds the runtime's packets.
    let packets = unsafe { &*batch.packets };
    let is_kernel = |place: &usize| packets.len() == 1 || packets[*place][0] == KERNEL_DISPATCH;
    let Some(place) = (batch.next..packets.len()).find(is_kernel) else { return Intercepted::UnknownSlot };
    BATCH.set(Some(Batch { next: place + 1, ..batch }));
    Intercepted::Slot(batch.queue, batch.first_slot + place as u64)
}

/// # Safety
/// `Function` is the type of the function at that place, and the place has been hooked.
unsafe fn original<Function: Copy>(place: usize) -> Function {
    // SAFETY: the caller's promise.
    unsafe { mem::transmute_copy(&ORIGINALS[place].load(SeqCst)) }
}

fn tell(event: impl FnOnce(&Listener)) {
    LISTENER.get().map(event);
}

/// The runtime calls a queue's interceptors from the last to the first, so this one runs around the SDK's.
unsafe extern "C" fn intercept(packets: *const Packet, count: u64, first_slot: u64, queue: Queue, write: Writer) {
    let batch = Batch { queue, first_slot, packets: ptr::slice_from_raw_parts(packets, count as usize), next: 0 };
    let outer = BATCH.replace(Some(batch));
    // SAFETY: the packets are passed on as they came.
    unsafe { write(packets, count) };
    BATCH.set(outer);
}

#[allow(clippy::too_many_arguments, reason = "those of hsa_queue_create")]
unsafe extern "C" fn create_queue(
    agent: u64,
    slots: u32,
    kind: u32,
    on_error: usize,
    error_data: usize,
    private_bytes: u32,
    group_bytes: u32,
    queue: *mut Queue,
) -> u32 {
    // SAFETY: the arguments are the application's. Nobody uses the new queue yet, so it can take an interceptor.
    unsafe {
        let create = original::<CreateQueue>(QUEUE_CREATE);
        let status = create(agent, slots, kind, on_error, error_data, private_bytes, group_bytes, queue);
        let register: unsafe extern "C" fn(Queue, Interceptor, Queue) -> u32 =
            mem::transmute(REGISTER_INTERCEPTOR.load(SeqCst));
        if status == SUCCESS && register(*queue, intercept, *queue) == SUCCESS {
            tell(|listener| (listener.created)(*queue, slots));
        }
        status
    }
}

unsafe extern "C" fn destroy_queue(queue: Queue) -> u32 {
    tell(|listener| (listener.destroyed)(queue));
    // SAFETY: the argument is the application's.
    unsafe { original::<unsafe extern "C" fn(Queue) -> u32>(QUEUE_DESTROY)(queue) }
}

unsafe extern "C" fn add_write_index<const PLACE: usize>(queue: Queue, count: u64) -> u64 {
    // SAFETY: the arguments are the application's.
    let first = unsafe { original::<unsafe extern "C" fn(Queue, u64) -> u64>(PLACE)(queue, count) };
    tell(|listener| (listener.reserved)(queue, first..first.wrapping_add(count)));
    first
}

unsafe extern "C" fn swap_write_index<const PLACE: usize>(queue: Queue, expected: u64, end: u64) -> u64 {
    // SAFETY: the arguments are the application's.
    let found = unsafe { original::<unsafe extern "C" fn(Queue, u64, u64) -> u64>(PLACE)(queue, expected, end) };
    if found == expected {
        tell(|listener| (listener.reserved)(queue, found..end));
    }
    found
}

/// Only a queue's single producer may store, and it may have made its packets valid already.
unsafe extern "C" fn store_write_index<const PLACE: usize>(queue: Queue, end: u64) {
    // SAFETY: the arguments are the application's.
    unsafe {
        let first = original::<unsafe extern "C" fn(Queue) -> u64>(LOAD_WRITE_INDEX)(queue);
        tell(|listener| (listener.reserved)(queue, first..end));
        original::<unsafe extern "C" fn(Queue, u64)>(PLACE)(queue, end);
    }
}
