//! Every message that a person reads, in each language, and the spelling of sizes.

mod units;

pub use fluent_bundle::FluentArgs;
pub use units::{
    disk_size, exact, money, parse_count, parse_days, parse_size, percent, rounded, size,
};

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

/// Which language is selected, for the whole process.
static CHINESE: AtomicBool = AtomicBool::new(false);

impl Language {
    /// The first variable that is set decides. A language without messages falls back to English.
    pub fn of_locale() -> Self {
        for variable in ["LC_ALL", "LC_MESSAGES", "LANG"] {
            if let Ok(locale) = std::env::var(variable)
                && !locale.is_empty()
            {
                return locale.parse().unwrap_or(Self::En);
            }
        }
        Self::En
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

/// The text of all of a language's files.
macro_rules! messages {
    ($code:literal) => {
        concat!(
            include_str!(concat!("../locales/", $code, "/common.ftl")),
            include_str!(concat!("../locales/", $code, "/prompt.ftl")),
            include_str!(concat!("../locales/", $code, "/toolsets.ftl")),
            include_str!(concat!("../locales/", $code, "/spend.ftl")),
            include_str!(concat!("../locales/", $code, "/skills.ftl")),
            include_str!(concat!("../locales/", $code, "/logs.ftl")),
            include_str!(concat!("../locales/", $code, "/checkup.ftl")),
            include_str!(concat!("../locales/", $code, "/chat.ftl")),
            include_str!(concat!("../locales/", $code, "/health.ftl")),
            include_str!(concat!("../locales/", $code, "/agent.ftl")),
        )
    };
}

type Bundle = FluentBundle<FluentResource>;

static EN: LazyLock<Bundle> = LazyLock::new(|| load(Language::En, messages!("en")));
static ZH: LazyLock<Bundle> = LazyLock::new(|| load(Language::Zh, messages!("zh")));

fn load(language: Language, source: &str) -> Bundle {
    let locale = language.code().parse().expect("a language code");
    let mut bundle = FluentBundle::new_concurrent(vec![locale]);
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
    let bundle: &Bundle = match Language::current() {
        Language::En => &EN,
        Language::Zh => &ZH,
    };
    let Some(pattern) = bundle.get_message(id).and_then(|message| message.value()) else {
        return id.to_owned();
    };
    // Fluent writes a missing variable's name in its place, which serves the reader better than a
    // failure.
    let mut ignored_errors = Vec::new();
    bundle
        .format_pattern(pattern, Some(arguments), &mut ignored_errors)
        .into_owned()
}

/// `t!("id", name = value, other)`: the message with its variables filled in.
/// Paths go through [`path`].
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

/// All the names in a row, with the language's own mark between them.
pub fn series(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().collect();
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    names.join(match Language::current() {
        Language::En => ", ",
        Language::Zh => "、",
    })
}

/// Names in a row, cut to what fits a phone.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 8;
    let names: Vec<_> = names.into_iter().collect();
    let shown = series(names.iter().take(MOST));
    if names.len() > MOST {
        t!("and-more", shown, count = names.len() - MOST)
    } else {
        shown
    }
}
