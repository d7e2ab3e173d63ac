//! What stands behind a plugin's handles.

use std::sync::Arc;

use crate::Session;
use crate::session::ViewStream;

pub type SessionHandle = Arc<Session>;

#[derive(Clone)]
pub struct WorkloadHandle {
    pub(super) session: Arc<Session>,
    pub(super) position: u32,
}

pub struct ViewsHandle(pub(super) Result<ViewStream, String>);
