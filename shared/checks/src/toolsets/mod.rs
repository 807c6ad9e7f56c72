//! `toolsets/`: which platform gets which tools.

mod drift;

use crate::Check;

pub const CHECKS: &[Check] = &[drift::CHECK];
