//! The files of a folder that could not be read. Each costs only its own process or pass.

use rpc_model::{InputError, Note};

use crate::passes::Run;

pub const LOST_PROCESS: &str = "One process is left out.";
const MOST_NAMED: usize = 5;

#[derive(Default)]
pub struct BrokenFiles(Vec<InputError>);

impl BrokenFiles {
    /// What was read, or else remembers why nothing was.
    pub fn unless_broken<T>(&mut self, read: Result<T, InputError>) -> Option<T> {
        read.map_err(|error| self.0.push(error)).ok()
    }

    pub fn extend(&mut self, errors: impl IntoIterator<Item = InputError>) {
        self.0.extend(errors);
    }

    /// The first error if nothing else is left to analyse, and otherwise warnings. Each says that `loss` follows.
    pub fn into_notes(self, anything_was_read: bool, loss: &str) -> Result<Vec<Note>, InputError> {
        if let Some(first) = self.0.first().filter(|_| !anything_was_read) {
            return Err(first.clone());
        }
        let (named, others) = self.0.split_at(self.0.len().min(MOST_NAMED));
        let mut notes: Vec<_> = named.iter().map(|error| Note::warning(format!("{loss} {error}"))).collect();
        if !others.is_empty() {
            let files = others.iter().filter_map(|error| Some(error.file.as_ref()?.display()));
            let (count, files) = (others.len(), rpc_model::listed(files, MOST_NAMED));
            notes.push(Note::warning(format!("{count} more could not be read, and are left out too: {files}.")));
        }
        Ok(notes)
    }

    /// [`Self::into_notes`], which the first of `runs` with dispatches carries.
    pub fn warn_in(self, runs: &mut [Run], loss: &str) -> Result<(), InputError> {
        let first = runs.iter_mut().find(|run| !run.dispatches.is_empty());
        let notes = self.into_notes(first.is_some(), loss)?;
        first.into_iter().for_each(|run| run.notes.extend_from_slice(&notes));
        Ok(())
    }
}
