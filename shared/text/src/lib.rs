//! Every message that a person reads, in each language, and the spelling of sizes.

mod units;

pub use fluent_bundle::FluentArgs;
pub use units::{disk_size, exact, parse_days, parse_size, percent, size};

use fluent_bundle::FluentResource;
use fluent_bundle::concurrent::FluentBundle;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Language {
    #[default]
    En,
    Zh,
}

impl std::str::FromStr for Language {
    type Err = String;

    /// Takes `zh` as well as a locale such as `zh_CN.UTF-8`.
    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_lowercase().split(['_', '-', '.']).next() {
            Some("en") => Ok(Self::En),
            Some("zh") => Ok(Self::Zh),
            _ => Err("expected en or zh".to_owned()),
        }
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

static CHINESE: AtomicBool = AtomicBool::new(false);

impl Language {
    pub fn of_locale() -> Self {
        let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .find_map(set)
            .and_then(|name| name.parse().ok())
            .unwrap_or_default()
    }

    pub fn current() -> Self {
        if CHINESE.load(Ordering::Relaxed) {
            Self::Zh
        } else {
            Self::En
        }
    }

    /// Applies to every message made from now on.
    pub fn select(self) {
        CHINESE.store(self == Self::Zh, Ordering::Relaxed);
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Zh => "zh",
        }
    }
}

macro_rules! bundle {
    ($code:literal) => {
        bundle!($code: "common" "prompt" "toolsets" "skills" "logs" "checkup" "agent")
    };
    ($code:literal: $($file:literal)*) => {
        LazyLock::new(|| load($code, concat!($(include_str!(concat!("../locales/", $code, "/", $file, ".ftl"))),*)))
    };
}

static EN: LazyLock<FluentBundle<FluentResource>> = bundle!("en");
static ZH: LazyLock<FluentBundle<FluentResource>> = bundle!("zh");

fn load(code: &str, source: &str) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new_concurrent(vec![code.parse().expect("a language code")]);
    // Isolation marks would end up inside commands that people copy.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(source.to_owned()).expect("the messages parse");
    bundle
        .add_resource(resource)
        .expect("message ids are unique");
    bundle
}

/// The message `id` in the current language. Prefer [`t!`], whose ids a test checks.
pub fn translate(id: &str, arguments: &FluentArgs) -> String {
    let bundle = if Language::current() == Language::Zh {
        &*ZH
    } else {
        &*EN
    };
    match bundle.get_message(id).and_then(|message| message.value()) {
        Some(pattern) => bundle
            .format_pattern(pattern, Some(arguments), &mut Vec::new())
            .into_owned(),
        None => id.to_owned(),
    }
}

/// `t!("id", name = value, other)`: the message with its variables filled in. Paths go through [`path`].
#[macro_export]
macro_rules! t {
    ($id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::translate($id, &$crate::FluentArgs::from_iter::<[(&str, $crate::Argument); _]>([
            $((stringify!($name), $crate::t!(@value $name $($value)?).into())),*
        ]))
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

pub type Argument<'a> = fluent_bundle::FluentValue<'a>;

pub fn path(path: impl AsRef<std::path::Path>) -> String {
    path.as_ref().display().to_string()
}

/// Names in a row, cut to what fits a phone.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 8;
    let names: Vec<_> = names.into_iter().collect();
    let shown = names
        .iter()
        .take(MOST)
        .map(AsRef::as_ref)
        .collect::<Vec<_>>()
        .join(", ");
    if names.len() > MOST {
        t!("and-more", shown, count = names.len() - MOST)
    } else {
        shown
    }
}
