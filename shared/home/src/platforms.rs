//! Which platforms a home uses.

use crate::dotenv::Variables;
use crate::{Names, Settings};

/// Each platform, and the variables that switch it on: all of the groups, and any name within a group.
const SWITCHES: [(&str, &str); 31] = [
    ("api_server", "API_SERVER_ENABLED|API_SERVER_KEY"),
    ("bluebubbles", "BLUEBUBBLES_SERVER_URL BLUEBUBBLES_PASSWORD"),
    ("dingtalk", "DINGTALK_CLIENT_ID DINGTALK_CLIENT_SECRET"),
    ("discord", "DISCORD_BOT_TOKEN"),
    (
        "email",
        "EMAIL_ADDRESS EMAIL_PASSWORD EMAIL_IMAP_HOST EMAIL_SMTP_HOST",
    ),
    ("feishu", "FEISHU_APP_ID FEISHU_APP_SECRET"),
    ("google_chat", ""),
    ("homeassistant", "HASS_TOKEN"),
    ("irc", ""),
    ("line", ""),
    ("matrix", "MATRIX_ACCESS_TOKEN|MATRIX_PASSWORD"),
    ("mattermost", "MATTERMOST_TOKEN"),
    ("msgraph_webhook", "MSGRAPH_WEBHOOK_ENABLED"),
    ("ntfy", ""),
    ("photon", ""),
    ("qqbot", "QQ_APP_ID|QQ_CLIENT_SECRET"),
    ("raft", ""),
    ("relay", ""),
    ("signal", "SIGNAL_HTTP_URL SIGNAL_ACCOUNT"),
    ("simplex", ""),
    ("slack", "SLACK_BOT_TOKEN"),
    ("sms", "TWILIO_ACCOUNT_SID"),
    ("teams", ""),
    ("telegram", "TELEGRAM_BOT_TOKEN"),
    ("webhook", "WEBHOOK_ENABLED"),
    ("wecom", "WECOM_BOT_ID WECOM_SECRET"),
    (
        "wecom_callback",
        "WECOM_CALLBACK_CORP_ID WECOM_CALLBACK_CORP_SECRET",
    ),
    ("weixin", "WEIXIN_TOKEN|WEIXIN_ACCOUNT_ID"),
    ("whatsapp", "WHATSAPP_ENABLED"),
    (
        "whatsapp_cloud",
        "WHATSAPP_CLOUD_PHONE_NUMBER_ID WHATSAPP_CLOUD_ACCESS_TOKEN",
    ),
    (
        "yuanbao",
        "YUANBAO_APP_ID|YUANBAO_APP_KEY YUANBAO_APP_SECRET",
    ),
];

const ALWAYS: [&str; 2] = ["cli", "cron"];

pub fn known() -> impl Iterator<Item = &'static str> {
    ALWAYS.into_iter().chain(SWITCHES.map(|(name, _)| name))
}

pub fn is_known(platform: &str) -> bool {
    known().any(|name| name == platform)
}

/// Where people talk to the agent through the gateway.
pub fn is_chat(platform: &str) -> bool {
    ![
        "cli",
        "cron",
        "api_server",
        "webhook",
        "msgraph_webhook",
        "relay",
        "acp",
        "tui",
        "desktop",
    ]
    .contains(&platform)
}

fn switched_on(groups: &str, variables: &Variables) -> bool {
    let truthy =
        |value: String| ["true", "1", "yes", "on"].contains(&value.to_lowercase().as_str());
    let is_set = |name: &str| {
        variables
            .get(name)
            .is_some_and(|value| !name.ends_with("_ENABLED") || truthy(value))
    };
    !groups.is_empty() && groups.split(' ').all(|group| group.split('|').any(is_set))
}

/// `seen` are platforms with other signs of life: connected now, or talked to lately.
pub fn in_use(settings: &Settings, variables: &Variables, seen: Names) -> Names {
    let parents =
        [&[][..], &["platforms"], &["gateway", "platforms"]].map(|path| settings.at(path));
    let configured = |name: &str| {
        parents
            .iter()
            .find_map(|parent| parent.get(name).get("enabled").switch())
    };
    let blocks = parents[1..]
        .iter()
        .flat_map(|parent| parent.entries())
        .map(|entry| entry.name().into_owned());
    let by_variable = SWITCHES
        .iter()
        .filter(|(_, groups)| switched_on(groups, variables));
    let by_config = blocks
        .chain(SWITCHES.map(|(name, _)| name.to_owned()))
        .filter(|name| configured(name).is_some());
    let candidates = by_variable
        .map(|(name, _)| (*name).to_owned())
        .chain(by_config)
        .chain(seen);
    candidates
        .filter(|name| configured(name) != Some(false))
        .chain(ALWAYS.map(str::to_owned))
        .collect()
}

/// Whether Hermes knows where to send a message for this platform when no chat is named.
pub fn has_home_channel(platform: &str, variables: &Variables) -> bool {
    let names = ["CHANNEL", "ROOM", "ADDRESS"]
        .map(|kind| format!("{}_HOME_{kind}", platform.to_uppercase()));
    names.iter().any(|name| {
        variables
            .get(name)
            .or_else(|| variables.get(&name.replace("QQBOT", "QQ")))
            .is_some()
    })
}
