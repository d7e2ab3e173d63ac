//! Compiled GPU code: code objects, the programs and libraries that embed them, and Triton's cache.
//!
//! [`Build::read`] finds the kernels of one architecture in some files. A build then becomes a workload of its own, or
//! gives its counts to a workload that ran it. Nothing here disassembles: that takes a program of the machine.
//!
//! | Module | Job |
//! |---|---|
//! | `container` | finds the code objects in a file |
//! | `bundle` | clang's offload bundles, plain or compressed |
//! | `code_object` | the metadata and the kernel descriptors of one ELF file |
//! | `triton` | what Triton saves beside a code object |
//! | `build` | the kernels of all files, and the workload that they make |
//! | `join` | finds a workload's kernels in a build |

mod build;
mod bundle;
mod code_object;
mod container;
mod join;
mod processors;
mod triton;

pub use build::Build;
pub use container::is_compiled;
pub use join::Provenance;

/// The error for bytes that contradict their own format.
fn damaged(cause: impl std::fmt::Display) -> rpc_model::InputError {
    rpc_model::InputError::new(format!("it is damaged or cut short: {cause}"), "Build or copy it again.")
}
