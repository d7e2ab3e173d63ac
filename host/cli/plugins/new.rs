//! `rpc plugins new`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rpc_authoring::{Starter, Template};
use rpc_model::InputError;
use rpc_model::text::shell_word;
use rpc_runtime::{Catalog, Kind};

#[derive(Args)]
pub struct New {
    /// The kind of plugin. To create an architecture pack, use `rpc pack new`
    kind: NewKind,

    /// The folder to make. Existing files are never replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The name that users will pass to --output-format or --plugin [default: the folder's name]
    #[arg(long)]
    name: Option<String>,

    /// The plugin's programming language
    #[arg(long, default_value = "rust")]
    language: Language,
}

#[derive(Clone, Copy, ValueEnum)]
enum NewKind {
    Writer,
    Analysis,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Rust,
    Python,
}

impl New {
    pub fn run(self, catalog: &Catalog) -> Result<String, InputError> {
        let (kind, template) = match (self.kind, self.language) {
            (NewKind::Writer, Language::Rust) => (Kind::Writer, Template::Writer),
            (NewKind::Writer, Language::Python) => (Kind::Writer, Template::PythonWriter),
            (NewKind::Analysis, Language::Rust) => (Kind::Analysis, Template::Analysis),
            (NewKind::Analysis, Language::Python) => {
                let remedy = "Start from a writer, and build it with `--world analysis`.";
                return Err(InputError::new("there is no template for an analysis in Python", remedy));
            }
        };
        let whole = std::path::absolute(&self.folder).unwrap_or_default();
        let name = self.name.unwrap_or_else(|| whole.file_name().unwrap_or_default().display().to_string());
        let starter = Starter::new(template, &name, rpc_pack::API_VERSION)?;
        starter.write(&self.folder)?;
        if let Some(other) = catalog.find(kind, &name) {
            tracing::warn!("the {kind} {name} exists already ({}). To keep both, change plugin.yaml.", other.origin);
        }
        let enter = format!("cd {}", shell_word(&self.folder.to_string_lossy()));
        let commands: Vec<_> = [enter].into_iter().chain(starter.next_commands()).collect();
        Ok(format!("Made the {kind} {name}. Next:\n  {}\n", commands.join("\n  ")))
    }
}
