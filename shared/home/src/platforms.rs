//! The platforms that Hermes has.

/// These need no gateway, and are always in use.
pub(crate) const ALWAYS: [&str; 2] = ["cli", "cron"];

const NOT_CHATS: [&str; 9] = [
    "cli",
    "cron",
    "api_server",
    "webhook",
    "msgraph_webhook",
    "relay",
    "acp",
    "tui",
    "desktop",
];

/// A platform of the gateway, and the variables that switch it on. With none, only the config does.
pub(crate) struct Platform {
    pub name: &'static str,
    pub all_of: &'static [&'static str],
    pub any_of: &'static [&'static str],
}

impl Platform {
    const fn named(name: &'static str) -> Self {
        Self {
            name,
            all_of: &[],
            any_of: &[],
        }
    }

    const fn with_all_of(self, all_of: &'static [&'static str]) -> Self {
        Self { all_of, ..self }
    }

    const fn with_any_of(self, any_of: &'static [&'static str]) -> Self {
        Self { any_of, ..self }
    }
}

pub(crate) const GATEWAY_PLATFORMS: &[Platform] = &[
    Platform::named("api_server").with_any_of(&["API_SERVER_ENABLED", "API_SERVER_KEY"]),
    Platform::named("bluebubbles").with_all_of(&["BLUEBUBBLES_SERVER_URL", "BLUEBUBBLES_PASSWORD"]),
    Platform::named("dingtalk").with_all_of(&["DINGTALK_CLIENT_ID", "DINGTALK_CLIENT_SECRET"]),
    Platform::named("discord").with_all_of(&["DISCORD_BOT_TOKEN"]),
    Platform::named("email").with_all_of(&[
        "EMAIL_ADDRESS",
        "EMAIL_PASSWORD",
        "EMAIL_IMAP_HOST",
        "EMAIL_SMTP_HOST",
    ]),
    Platform::named("feishu").with_all_of(&["FEISHU_APP_ID", "FEISHU_APP_SECRET"]),
    Platform::named("google_chat"),
    Platform::named("homeassistant").with_all_of(&["HASS_TOKEN"]),
    Platform::named("irc"),
    Platform::named("line"),
    Platform::named("matrix").with_any_of(&["MATRIX_ACCESS_TOKEN", "MATRIX_PASSWORD"]),
    Platform::named("mattermost").with_all_of(&["MATTERMOST_TOKEN"]),
    Platform::named("msgraph_webhook").with_all_of(&["MSGRAPH_WEBHOOK_ENABLED"]),
    Platform::named("ntfy"),
    Platform::named("photon"),
    Platform::named("qqbot").with_any_of(&["QQ_APP_ID", "QQ_CLIENT_SECRET"]),
    Platform::named("raft"),
    Platform::named("relay"),
    Platform::named("signal").with_all_of(&["SIGNAL_HTTP_URL", "SIGNAL_ACCOUNT"]),
    Platform::named("simplex"),
    Platform::named("slack").with_all_of(&["SLACK_BOT_TOKEN"]),
    Platform::named("sms").with_all_of(&["TWILIO_ACCOUNT_SID"]),
    Platform::named("teams"),
    Platform::named("telegram").with_all_of(&["TELEGRAM_BOT_TOKEN"]),
    Platform::named("webhook").with_all_of(&["WEBHOOK_ENABLED"]),
    Platform::named("wecom").with_all_of(&["WECOM_BOT_ID", "WECOM_SECRET"]),
    Platform::named("wecom_callback")
        .with_all_of(&["WECOM_CALLBACK_CORP_ID", "WECOM_CALLBACK_CORP_SECRET"]),
    Platform::named("weixin").with_any_of(&["WEIXIN_TOKEN", "WEIXIN_ACCOUNT_ID"]),
    Platform::named("whatsapp").with_all_of(&["WHATSAPP_ENABLED"]),
    Platform::named("whatsapp_cloud").with_all_of(&[
        "WHATSAPP_CLOUD_PHONE_NUMBER_ID",
        "WHATSAPP_CLOUD_ACCESS_TOKEN",
    ]),
    Platform::named("yuanbao")
        .with_all_of(&["YUANBAO_APP_SECRET"])
        .with_any_of(&["YUANBAO_APP_ID", "YUANBAO_APP_KEY"]),
];

pub fn known() -> impl Iterator<Item = &'static str> {
    let of_gateway = GATEWAY_PLATFORMS.iter().map(|platform| platform.name);
    ALWAYS.into_iter().chain(of_gateway)
}

pub fn is_known(platform: &str) -> bool {
    known().any(|name| name == platform)
}

/// Where people talk to the agent through the gateway.
pub fn is_chat(platform: &str) -> bool {
    !NOT_CHATS.contains(&platform)
}
