//! The types and host calls of `wit/`.

macro_rules! shared_interfaces {
    ($($derive:path),*) => {
        wit_bindgen::generate!({
            path: "../wit",
            inline: "
                package rpc:bindings;
                world shared {
                    include rpc:plugin/questions@1.1.0;
                    import rpc:plugin/packs@1.1.0;
                    import rpc:plugin/sinks@1.1.0;
                }",
            world: "rpc:bindings/shared",
            generate_all,
            generate_unused_types: true,
            additional_derives: [$($derive),*],
        });
    };
}

#[cfg(feature = "serde")]
shared_interfaces!(Clone, PartialEq, serde::Serialize, serde::Deserialize);
#[cfg(not(feature = "serde"))]
shared_interfaces!(Clone, PartialEq);

/// The exports of one kind of plugin, over the types above.
#[cfg(target_arch = "wasm32")]
macro_rules! exports {
    ($text:literal, $world:literal, $export_macro:literal, $module:literal, { $($more:tt)* }) => {
        wit_bindgen::generate!({
            path: "../wit",
            inline: $text,
            world: $world,
            pub_export_macro: true,
            export_macro_name: $export_macro,
            default_bindings_module: $module,
            with: {
                "rpc:plugin/advice@1.1.0": crate::advice,
                "rpc:plugin/analyses@1.1.0": crate::analyses,
                "rpc:plugin/data@1.1.0": crate::data,
                "rpc:plugin/drift@1.1.0": crate::drift,
                "rpc:plugin/memory@1.1.0": crate::memory,
                "rpc:plugin/packs@1.1.0": crate::packs,
                "rpc:plugin/rooflines@1.1.0": crate::rooflines,
                "rpc:plugin/surveys@1.1.0": crate::surveys,
                "rpc:plugin/values@1.1.0": crate::values,
                "rpc:plugin/views@1.1.0": crate::views,
                $($more)*
            },
        });
    };
}

#[cfg(target_arch = "wasm32")]
pub mod writer {
    exports!(
        "package rpc:writer;
         world writer { include rpc:plugin/writer-exports@1.1.0; export rpc:plugin/writer-needs@1.1.0; }",
        "rpc:writer/writer",
        "export_writer_world",
        "rpc_plugin_api::bindings::writer",
        { "rpc:plugin/sinks@1.1.0": crate::sinks, "rpc:plugin/writer-needs@1.1.0": generate }
    );
}

#[cfg(target_arch = "wasm32")]
pub mod analysis {
    exports!(
        "package rpc:analysis;
         world analysis { include rpc:plugin/analysis-exports@1.1.0; export rpc:plugin/rich-analysis@1.1.0; }",
        "rpc:analysis/analysis",
        "export_analysis_world",
        "rpc_plugin_api::bindings::analysis",
        { "rpc:plugin/rich-views@1.1.0": crate::rich_views, "rpc:plugin/rich-analysis@1.1.0": generate }
    );
}
