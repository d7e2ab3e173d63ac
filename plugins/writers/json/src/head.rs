//! What stands at the head of every result.

use rpc_plugin_api::views::View;
use serde::Serialize;

use crate::form::{Form, Text};

/// The fields that every result has, and those of its kind.
#[derive(Serialize)]
pub struct Headed<'a, T> {
    id: &'a str,
    title: &'a str,
    section: &'a str,
    summary: bool,
    notes: Vec<Text<'a>>,
    #[serde(flatten)]
    body: T,
}

impl<'a, T> Headed<'a, T> {
    pub fn new(View { id, title, section, summary, notes, .. }: &'a View, form: Form<'a>, body: T) -> Self {
        let notes = notes.iter().map(|note| form.shared_by_kernels(note)).collect();
        Self { id, title, section, summary: *summary, notes, body }
    }

    pub fn with_body<B>(self, body: B) -> Headed<'a, B> {
        let Self { id, title, section, summary, notes, .. } = self;
        Headed { id, title, section, summary, notes, body }
    }
}
