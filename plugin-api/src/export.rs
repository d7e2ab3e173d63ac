//! The macros that make a crate a plugin.

/// Stores the crate's `plugin.yaml` in a custom section, where the host reads it without running anything.
#[doc(hidden)]
#[macro_export]
macro_rules! embed_manifest {
    () => {
        const MANIFEST_TEXT: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin.yaml"));
        #[unsafe(link_section = "rpc-manifest")]
        #[used]
        static MANIFEST: [u8; MANIFEST_TEXT.len()] = *MANIFEST_TEXT.first_chunk().unwrap();
    };
}

/// Exports a type that implements [`Writer`](crate::Writer).
#[macro_export]
macro_rules! export_writer {
    ($plugin:ty) => {
        #[cfg(target_arch = "wasm32")]
        #[allow(unsafe_code)]
        const _: () = {
            $crate::embed_manifest!();
            struct Exported;
            impl $crate::bindings::writer::Guest for Exported {
                fn write_output(
                    session: &$crate::Session,
                    output: &$crate::Output,
                    options: Vec<$crate::values::PluginOption>,
                ) -> $crate::Result<()> {
                    $crate::log_panics();
                    <$plugin as $crate::Writer>::write(session, output, &options.into())
                }
            }
            impl $crate::bindings::writer::exports::rpc::plugin::writer_needs::Guest for Exported {
                fn needs_collected(
                    session: &$crate::Session,
                    options: Vec<$crate::values::PluginOption>,
                ) -> $crate::Result<$crate::analyses::Needs> {
                    $crate::log_panics();
                    <$plugin as $crate::Writer>::needs_collected(session, &options.into())
                }
            }
            $crate::bindings::writer::export_writer_world!(Exported);
        };
    };
}

/// Exports a type that implements [`Analysis`](crate::Analysis) or [`RichAnalysis`](crate::RichAnalysis).
#[macro_export]
macro_rules! export_analysis {
    ($plugin:ty) => {
        #[cfg(target_arch = "wasm32")]
        #[allow(unsafe_code)]
        const _: () = {
            $crate::embed_manifest!();
            struct Exported;
            impl $crate::bindings::analysis::Guest for Exported {
                fn needs_collected(
                    session: &$crate::Session,
                    options: Vec<$crate::values::PluginOption>,
                ) -> $crate::Result<$crate::analyses::Needs> {
                    $crate::log_panics();
                    <$plugin as $crate::RichAnalysis>::needs_collected(session, &options.into())
                }

                fn analyze(
                    _: &$crate::Session,
                    _: $crate::analyses::Scope,
                    _: Vec<$crate::values::PluginOption>,
                ) -> $crate::Result<$crate::analyses::Outcome> {
                    Err("it needs a host that calls `rich-analysis`: put `api: ^1.1` in its manifest".into())
                }
            }
            impl $crate::bindings::analysis::exports::rpc::plugin::rich_analysis::Guest for Exported {
                fn analyze(
                    session: &$crate::Session,
                    scope: $crate::analyses::Scope,
                    options: Vec<$crate::values::PluginOption>,
                ) -> $crate::Result<$crate::rich_views::RichOutcome> {
                    $crate::log_panics();
                    <$plugin as $crate::RichAnalysis>::rich_outcome(session, scope, &options.into())
                }
            }
            $crate::bindings::analysis::export_analysis_world!(Exported);
        };
    };
}
