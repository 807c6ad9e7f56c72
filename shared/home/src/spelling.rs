//! Guesses what a mistyped name was meant to be.

use crate::platforms;

/// The known name that a mistyped one was probably meant to be.
pub fn near_miss<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = normalised(name.trim());
    let allowed_slips = match typed.len() {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    let mut close = Vec::new();
    for candidate in known {
        let slips = strsim::damerau_levenshtein(&typed, &normalised(candidate));
        if slips <= allowed_slips {
            close.push((slips, candidate));
        }
    }
    let (_, closest) = close.into_iter().min()?;
    Some(closest)
}

fn normalised(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// The platform that an unknown name was meant to be.
pub fn meant_platform(name: &str) -> Option<&'static str> {
    match name {
        _ if platforms::is_known(name) => None,
        "api" => Some("api_server"),
        "wechat" => Some("weixin"),
        "lark" => Some("feishu"),
        "qq" => Some("qqbot"),
        "terminal" => Some("cli"),
        _ => near_miss(name, platforms::known()),
    }
}
