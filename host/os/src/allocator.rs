//! The system's allocator, which ends the process with an error where Rust would abort it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

pub struct Allocator;

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        crate::limits::end_with_error(
            "error: out of memory. Raise ulimit -v and ulimit -d, or analyze less at once.\n",
        );
    }
    block
}

// SAFETY: every call is passed on to the system's allocator unchanged, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}
