//! `loss/`: what has vanished from the home, and what came back unasked.

mod plugins;
mod vanished;

use crate::check::Check;

pub const CHECKS: &[Check] = &[vanished::CHECK, plugins::CHECK];
