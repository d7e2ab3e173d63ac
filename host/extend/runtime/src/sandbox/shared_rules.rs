//! Rules that the host and the test kit both keep. Their types come from one WIT text, so they share the files.

#[path = "../../../../../plugin-api/src/fallback.rs"]
mod fallback;
#[path = "../../../../../plugin-api/src/unit_factor.rs"]
mod unit_factor;
#[path = "../../../../../plugin-api/src/well_formed.rs"]
mod well_formed;

pub use well_formed::{check_rich_view, check_view};

use super::wit::{rich_views, values, views};
