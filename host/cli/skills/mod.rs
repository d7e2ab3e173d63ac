//! `rpc skills`: instructions that teach a coding agent to use `rpc`.

use std::path::PathBuf;

use clap::Subcommand;
use rpc_model::InputError;

use crate::{Exit, console};

macro_rules! skills {
    ($($name:literal),*) => { [$(($name, include_str!(concat!($name, "/SKILL.md")))),*] };
}

const SKILLS: [(&str, &str); 3] = skills!("rpc-slow-run", "rpc-slow-kernel", "rpc-prove-a-change");

#[derive(Subcommand)]
pub enum Skills {
    /// Write each skill into a folder of its own, inside FOLDER
    Install {
        /// Where your agent looks for skills
        folder: PathBuf,

        /// Replace skills of these names that have another text, such as those of an older rpc
        #[arg(long)]
        overwrite: bool,
    },
}

impl Skills {
    pub fn run(self) -> Result<Exit, InputError> {
        let Self::Install { folder, overwrite } = self;
        let files = SKILLS.map(|(name, text)| (folder.join(name).join("SKILL.md"), text));
        let differs = |(path, text): &&(PathBuf, &str)| std::fs::read(path).is_ok_and(|old| old != text.as_bytes());
        if let Some((path, _)) = files.iter().find(differs).filter(|_| !overwrite) {
            return Err(
                InputError::new("it exists, with another text", "Pass --overwrite to replace it.").in_file(path)
            );
        }
        for (path, text) in &files {
            let inside = path.parent().expect("it was joined");
            std::fs::create_dir_all(inside).and_then(|()| rpc_os::replace_file(path, text.as_bytes())).map_err(
                |error| InputError::new(format!("cannot be written: {error}"), "Name another folder.").in_file(path),
            )?;
        }
        let names = SKILLS.map(|(name, _)| name).join(", ");
        Ok(console::print(&format!("Installed {names} in {}\n", folder.display())))
    }
}
