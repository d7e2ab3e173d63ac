//! The folders that `rpc plugins new` writes: a working plugin, with its own copy of the contract.

use std::path::Path;

use rpc_model::{InputError, printable};

/// Paths inside the new folder, with their texts.
type Files = &'static [(&'static str, &'static str)];

const WIT: Files = include!(concat!(env!("OUT_DIR"), "/wit.rs"));
const PLUGIN_API: Files = include!(concat!(env!("OUT_DIR"), "/plugin_api.rs"));
const CRATE: Files = &[
    (".gitignore", include_str!("../templates/gitignore")),
    ("Cargo.toml", include_str!("../templates/crate.toml")),
    ("plugin-api/Cargo.toml", include_str!("../templates/plugin-api.toml")),
    ("plugin-api/LICENSE", include_str!("../../../../LICENSE")),
];
const WRITER: Files = &[
    ("plugin.yaml", include_str!("../templates/writer/plugin.yaml")),
    ("src/lib.rs", include_str!("../templates/writer/lib.rs")),
    ("src/tests.rs", include_str!("../templates/writer/tests.rs")),
];
const ANALYSIS: Files = &[
    ("plugin.yaml", include_str!("../templates/analysis/plugin.yaml")),
    ("src/lib.rs", include_str!("../templates/analysis/lib.rs")),
    ("src/tests.rs", include_str!("../templates/analysis/tests.rs")),
];
const PYTHON_WRITER: Files = &[
    ("plugin.yaml", include_str!("../templates/writer/plugin.yaml")),
    ("app.py", include_str!("../templates/writer/app.py")),
];
const LONGEST_NAME: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Template {
    Writer,
    Analysis,
    PythonWriter,
}

pub struct Starter {
    template: Template,
    name: String,
    api: String,
}

impl Starter {
    /// `api` is the version of the contract that this build has.
    pub fn new(template: Template, name: &str, api: impl ToString) -> Result<Self, InputError> {
        let allowed = |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
        if name.len() <= LONGEST_NAME && name.starts_with(char::is_alphanumeric) && name.chars().all(allowed) {
            return Ok(Self { template, name: name.to_owned(), api: api.to_string() });
        }
        let remedy = format!("Pass --name with at most {LONGEST_NAME} ASCII letters, digits, `-` and `_`.");
        Err(InputError::new(format!("`{}` cannot be a plugin's name", printable(name)), remedy))
    }

    /// The commands, in the new folder, that test, build and install it.
    pub fn next_commands(&self) -> Vec<String> {
        if self.template == Template::PythonWriter {
            return vec![
                "componentize-py --wit-path wit --world writer componentize app --output plugin.wasm".into(),
                "rpc plugins install plugin.wasm --manifest plugin.yaml".into(),
            ];
        }
        vec![
            "cargo test --release".into(),
            "cargo build --release --target wasm32-unknown-unknown".into(),
            "rpc plugins install target/wasm32-unknown-unknown/release/plugin.wasm".into(),
        ]
    }

    fn files(&self) -> impl Iterator<Item = (&'static str, String)> {
        let (own, copied): (&[Files], &[Files]) = match self.template {
            Template::Writer => (&[CRATE, WRITER], &[WIT, PLUGIN_API]),
            Template::Analysis => (&[CRATE, ANALYSIS], &[WIT, PLUGIN_API]),
            Template::PythonWriter => (&[PYTHON_WRITER], &[WIT]),
        };
        let filled = |(path, text): (_, &str)| (path, text.replace("@NAME@", &self.name).replace("@API@", &self.api));
        own.concat().into_iter().map(filled).chain(copied.concat().into_iter().map(|(path, text)| (path, text.into())))
    }

    /// `folder` may hold other things, such as `.git`, but none of the template's files.
    pub fn write(&self, folder: &Path) -> Result<(), InputError> {
        let mut paths = self.files().map(|(path, _)| folder.join(path));
        if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
            return Err(InputError::new("it exists already", "Name a new folder.").in_file(taken));
        }
        rpc_os::create_files(self.files().map(|(path, text)| (folder.join(path), text))).map_err(|error| {
            InputError::new(format!("cannot be written: {error}"), "Name another folder.").in_file(folder)
        })
    }
}

#[cfg(test)]
mod tests {
    fn dependencies(manifest: &str) -> Vec<&str> {
        let table = manifest.split("[dependencies]\n").nth(1).unwrap();
        table.lines().take_while(|line| !line.is_empty()).map(|line| line.split([' ', '.']).next().unwrap()).collect()
    }

    #[test]
    fn the_copy_of_the_api_depends_on_what_the_original_does() {
        let copy = include_str!("../templates/plugin-api.toml");
        assert_eq!(dependencies(copy), dependencies(include_str!("../../../../plugin-api/Cargo.toml")));
        let generator = copy.lines().find(|line| line.starts_with("wit-bindgen")).unwrap();
        assert!(include_str!("../../../../Cargo.toml").contains(generator), "the workspace has another {generator}");
    }
}
