//! The flags that say where plugins are, and what they may use.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, value_parser};
use rpc_model::InputError;
use rpc_model::text::shell_word;
use rpc_runtime::{BuiltIn, Catalog, Host, Limits, OptionSetting, SearchPath};

#[derive(Args)]
#[command(next_help_heading = "Plugins")]
pub struct PluginFlags {
    /// Look for plugins in this folder first. After it, rpc looks in RPC_PLUGIN_PATH, in your own plugin folder, and
    /// among the built-in plugins
    #[arg(long, global = true, value_name = "DIR")]
    plugin_dir: Vec<PathBuf>,

    /// Use the pack in this YAML file or folder. It can be a whole pack, or metrics to add to an existing one
    #[arg(long = "pack", global = true, value_name = "PATH")]
    yaml_packs: Vec<PathBuf>,

    /// Set an option of a plugin
    #[arg(short = 'O', long, global = true, value_name = "PLUGIN.OPTION=VALUE")]
    plugin_option: Vec<OptionSetting>,

    /// The memory that one plugin may use [default: 1024, and more for a large workload]
    #[arg(long, global = true, value_name = "MIB", value_parser = value_parser!(u32).range(1..=4096))]
    plugin_memory: Option<u32>,

    /// The CPU time that one plugin may take [default: 30, and more for a large workload]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    plugin_timeout: Option<Duration>,

    /// The CPU time that compiling one plugin may take
    #[arg(long, global = true, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    plugin_compile_timeout: Duration,

    /// How much output one writer may produce [default: 4096, and more for a large workload]
    #[arg(long, global = true, value_name = "MIB", value_parser = value_parser!(u32).range(1..))]
    plugin_output: Option<u32>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a positive number")
}

#[allow(unsafe_code)]
// SAFETY: `build.rs` compiled each plugin's code from its component.
static EMBEDDED: &[BuiltIn] = unsafe { include!(concat!(env!("OUT_DIR"), "/embedded.rs")) };

pub fn discover(folders: &[PathBuf]) -> Result<Catalog, InputError> {
    Ok(Catalog::discover(&SearchPath::new(folders)?, EMBEDDED))
}

impl PluginFlags {
    /// `implied` are the options that flags of the command stand for. `optional` ones are set only where the plugin has them.
    pub fn host(mut self, implied: Vec<OptionSetting>, optional: Vec<OptionSetting>) -> Result<Arc<Host>, InputError> {
        self.plugin_option.extend(implied);
        let catalog = discover(&self.plugin_dir)?;
        self.plugin_option.splice(0..0, optional.into_iter().filter(|setting| setting.is_declared(&catalog)));
        let limits = Limits {
            memory_mib: self.plugin_memory,
            time: self.plugin_timeout,
            output_mib: self.plugin_output,
            compile_time: self.plugin_compile_timeout,
        };
        Host::new(catalog, limits, self.plugin_option)?.with_yaml_packs(&self.yaml_packs).map(Arc::new)
    }
}

/// The `--pack` flags, to end a command that is suggested.
pub fn pack_flags_to_repeat(host: &Host) -> String {
    host.yaml_flags().iter().map(|word| format!(" {}", shell_word(word))).collect()
}
