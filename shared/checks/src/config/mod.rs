//! `config/`: damage in config.yaml, and what Hermes does about it.

mod duplicate_key;
pub(crate) mod emptied;
pub(crate) mod lists;
mod unknown_platform;
pub mod unparsable;

use crate::Check;
use lean_home::platforms;

pub const CHECKS: &[Check] = &[
    unparsable::CHECK,
    emptied::CHECK,
    duplicate_key::CHECK,
    lists::CHECK,
    unknown_platform::CHECK,
];

/// The known name that a mistyped one was probably meant to be.
pub(crate) fn near_miss<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = name.trim().to_lowercase().replace('-', "_");
    let distance = |candidate: &str| {
        strsim::damerau_levenshtein(&typed, &candidate.to_lowercase().replace('-', "_"))
    };
    let allowed = usize::from(typed.len() > 3) + usize::from(typed.len() > 7);
    let close = known
        .into_iter()
        .map(|candidate| (distance(candidate), candidate));
    close
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// The platform that an unknown name was meant to be.
pub(crate) fn meant_platform(name: &str) -> Option<&'static str> {
    let aliases = [
        ("api", "api_server"),
        ("wechat", "weixin"),
        ("lark", "feishu"),
        ("qq", "qqbot"),
        ("terminal", "cli"),
    ];
    let alias = aliases
        .into_iter()
        .find(|(alias, _)| *alias == name)
        .map(|(_, platform)| platform);
    alias
        .or_else(|| near_miss(name, platforms::known()))
        .filter(|_| !platforms::is_known(name))
}
