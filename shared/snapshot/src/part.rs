//! One part of a snapshot, which may have failed to load.

use std::fmt;

/// A file that is absent is present here, as an empty value or a `None`.
#[derive(Clone, Debug, Default)]
pub enum Part<T> {
    /// Nothing has declared a need for it.
    #[default]
    NotGathered,
    Present(T),
    Unreadable(Unreadable),
}

/// Why a part is missing. Returned from a check, it becomes a gap.
#[derive(Clone, Debug)]
pub struct Unreadable(pub String);

impl<T> Part<T> {
    /// # Panics
    /// If the reader did not declare its need, which no caller may take for "nothing there".
    #[track_caller]
    pub fn get(&self) -> Result<&T, Unreadable> {
        match self {
            Self::Present(value) => Ok(value),
            Self::Unreadable(cause) => Err(cause.clone()),
            Self::NotGathered => panic!("{} was read but not declared", std::any::type_name::<T>()),
        }
    }

    /// For a reader that only gains from the part, where another one reports its failure.
    #[track_caller]
    pub fn if_readable(&self) -> Option<&T> {
        self.get().ok()
    }
}

impl<T, E: fmt::Display> From<Result<T, E>> for Part<T> {
    fn from(loaded: Result<T, E>) -> Self {
        match loaded {
            Ok(value) => Self::Present(value),
            Err(error) => Self::Unreadable(Unreadable(format!("{error:#}"))),
        }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unreadable {}
