//! Writes a new pack's folder, and a finished pack's component.

use std::path::Path;
use std::{fs, io};

use rpc_model::{InputError, PackFault};
use rpc_pack::{PackSource, SCHEMA, check_name};

const TEMPLATES: [(&str, &str); 3] = [
    ("pack.yaml", include_str!("../templates/pack/pack.yaml")),
    ("metrics.yaml", include_str!("../templates/pack/metrics.yaml")),
    ("tests.yaml", include_str!("../templates/pack/tests.yaml")),
];

/// What a new pack starts from.
pub struct Start<'a> {
    pub name: &'a str,
    pub architectures: &'a [String],
    pub parent: &'a str,
}

fn unwritable(path: &Path, error: io::Error) -> InputError {
    InputError::new(format!("cannot be written: {error}"), "Pass another path.").in_file(path)
}

impl Start<'_> {
    /// The folder may exist, as a fresh clone does, if it has nothing but hidden files.
    pub fn write(&self, folder: &Path) -> Result<(), InputError> {
        self.architectures
            .iter()
            .map(String::as_str)
            .chain([self.name])
            .try_for_each(check_name)
            .map_err(PackFault::into_error)?;
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        if entries.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            return Err(InputError::new("it is not empty", "Pass a new folder.").in_file(folder));
        }
        let filled = |template: &str| {
            (template.replace("@NAME@", self.name).replace("@PARENT@", self.parent))
                .replace("@ARCHITECTURES@", &self.architectures.join(", "))
                .replace("@FIRST@", self.architectures.first().map_or(self.name, String::as_str))
        };
        let files = TEMPLATES.iter().map(|(name, template)| (folder.join(name), filled(template)));
        let schema = (folder.join("pack.schema.json"), SCHEMA.to_owned());
        rpc_os::create_files(files.chain([schema])).map_err(|error| unwritable(folder, error))
    }
}

/// Writes the component whole or not at all, and returns its size.
pub fn build(source: &PackSource, file: &Path) -> Result<usize, InputError> {
    let component = rpc_pack::build_component(source);
    rpc_os::replace_file(file, &component).map(|()| component.len()).map_err(|error| unwritable(file, error))
}
