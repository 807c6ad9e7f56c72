//! `toolsets/`: which platform gets which tools.

mod drift;
mod exposed;
mod idle;

use crate::check::Check;

pub const CHECKS: &[Check] = &[exposed::CHECK, drift::CHECK, idle::CHECK];
