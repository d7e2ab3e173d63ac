//! Wasmtime's side of `wit/`.

pub use writer::rpc::plugin as wit;

/// A writer imports every interface, so these are the types and host calls of all three worlds.
#[allow(ambiguous_associated_items, reason = "the case `lower` has the name of a type in wasmtime's derive")]
pub mod writer {
    wasmtime::component::bindgen!({
        path: "../../../wit",
        world: "writer",
        imports: { default: trappable },
        with: {
            "rpc:plugin/data.session": crate::sandbox::handles::SessionHandle,
            "rpc:plugin/data.workload": crate::sandbox::handles::WorkloadHandle,
            "rpc:plugin/data.views": crate::sandbox::handles::ViewsHandle,
        },
    });
}

pub mod analysis {
    wasmtime::component::bindgen!({
        path: "../../../wit",
        world: "analysis",
        imports: { default: trappable },
        with: { "rpc:plugin": super::wit },
    });
}

pub mod arch_pack {
    wasmtime::component::bindgen!({ path: "../../../wit", world: "arch-pack", with: { "rpc:plugin": super::wit } });
}

pub mod rich_analysis {
    wasmtime::component::bindgen!({
        path: "../../../wit",
        inline: "package rpc:host; world optional { export rpc:plugin/rich-analysis@1.1.0; }",
        world: "rpc:host/optional",
        imports: { default: trappable },
        with: { "rpc:plugin": super::wit },
    });
}

pub mod writer_needs {
    wasmtime::component::bindgen!({
        path: "../../../wit",
        inline: "package rpc:host; world optional { export rpc:plugin/writer-needs@1.1.0; }",
        world: "rpc:host/optional",
        imports: { default: trappable },
        with: { "rpc:plugin": super::wit },
    });
}

pub mod supplement {
    wasmtime::component::bindgen!({ path: "../../../wit", world: "pack-supplement" });
}
