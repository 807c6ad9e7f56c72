//! `logs/`: what is broken, and what fills the disk.

mod size;

use crate::Check;

pub const CHECKS: &[Check] = &[size::CHECK];
