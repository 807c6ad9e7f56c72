//! The home's volume, and what in the home is large.

use crate::{Time, Weight, digest};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Space {
    pub volume: Volume,
    /// `None` where the file system sets no limit.
    pub files_left: Option<u64>,
    pub home_bytes: u64,
    /// Each folder comes before what it holds.
    pub heaps: Vec<Heap>,
}

impl Space {
    /// Hermes's code and runtimes, which grow with its updates, and the other profiles.
    pub const NOT_THE_HOMES: &[&str] = &["hermes-agent", "installs", "node", "tools", "profiles"];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, schemars::JsonSchema)]
pub struct Volume {
    pub total: u64,
    /// To a user who is not root.
    pub free: u64,
}

/// A large file or folder, or several in one folder whose names differ only in numbers.
#[derive(Clone, Debug, Default)]
pub struct Heap {
    /// Below the home, with `*` for each number.
    pub pattern: PathBuf,
    /// The same, with the real name of each part that is the only one of its kind.
    pub shown: PathBuf,
    pub members: u64,
    pub weight: Weight,
}

impl Heap {
    /// What is less than this is no heap.
    pub fn least_bytes(home_bytes: u64) -> u64 {
        (home_bytes / 1000).max(1 << 20)
    }

    /// What the baseline knows it by. The names of files may be private.
    pub fn key(&self) -> String {
        digest(self.pattern.as_os_str().as_encoded_bytes())[..16].to_owned()
    }

    pub fn holds(&self, other: &Self) -> bool {
        other.pattern != self.pattern && other.pattern.starts_with(&self.pattern)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct SpaceBaseline {
    pub taken: Time,
    pub volume: Volume,
    pub home_bytes: u64,
    /// The bytes of each, by [`Heap::key`].
    pub heaps: BTreeMap<String, u64>,
}
