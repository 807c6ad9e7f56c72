//! `config/`: damage in config.yaml, and what Hermes does about it.

mod deny_list;
mod duplicate_key;
mod emptied;
mod lists;
mod top_level;
mod unknown_platform;
pub mod unparsable;

use crate::check::Check;

pub const CHECKS: &[Check] = &[
    unparsable::CHECK,
    emptied::CHECK,
    duplicate_key::CHECK,
    lists::CHECK,
    top_level::CHECK,
    deny_list::CHECK,
    unknown_platform::CHECK,
];
