# The chat platforms. Causes come first, and the gateway's general words for a failed connection last.

# The server's own words hold the token, so they are not taken as a detail.
- pattern: "Failed to connect to Telegram: {}was rejected by the server"
  also: ["Telegram bot token rejected"]
  name: telegram
  class: broken
  lasts: true
  concerns: platform
  reason: {en: "Telegram rejects the bot's token", zh: "Telegram 拒绝了机器人的令牌"}
  remedy:
    en: "Get the token from @BotFather, set TELEGRAM_BOT_TOKEN in .env, and restart the gateway."
    zh: "请向 @BotFather 获取令牌，填入 .env 的 TELEGRAM_BOT_TOKEN，然后重启网关。"

- pattern: "Telegram polling could not recover after"
  name: telegram
  class: broken
  lasts: true
  concerns: platform
  reason:
    en: "Hermes gave up on Telegram, because another program uses the same bot"
    zh: "另一个程序在使用同一个机器人，Hermes 已放弃连接 Telegram"
  remedy: {en: "Stop the other program or give it a bot of its own, and restart the gateway.", zh: "请停止那个程序或为它另建机器人，然后重启网关。"}

# A restart causes a few.
- pattern: "Telegram polling conflict ("
  name: telegram-conflict
  class: broken
  at_least: 20
  reason:
    en: "Another program uses the same Telegram bot, and takes some of its messages"
    zh: "另一个程序在使用同一个 Telegram 机器人，抢走了部分消息"
  remedy:
    en: "Stop the other program, or revoke the token at @BotFather and put the new one in .env."
    zh: "请停止那个程序，或在 @BotFather 撤销令牌，并将新令牌填入 .env。"

- pattern: "[{subject}] {} already in use{} gateway first"
  class: broken
  at_least: 3
  reason: {en: "Another gateway holds the login of {subject}", zh: "另一个网关占用了 {subject} 的登录"}
  remedy:
    en: "Find it with `hermes gateway list`, and stop it or give it a bot of its own."
    zh: "请用 `hermes gateway list` 找到它，将其停止或为它另建机器人。"

- pattern: "Failed to connect to Discord: {}privileged intents"
  also: ["Discord rejected the connection because privileged Gateway Intents"]
  name: discord
  class: broken
  ended_by: &discord ["] Connected as "]
  concerns: platform
  reason: {en: "Discord does not let the bot read messages", zh: "Discord 不允许该机器人读取消息"}
  remedy:
    en: "In Discord's Developer Portal, under Bot, turn on Message Content and Server Members Intent. Restart the gateway."
    zh: "请在 Discord 开发者后台的 Bot 页面开启 Message Content 和 Server Members Intent，然后重启网关。"

- pattern: "Failed to connect to Discord: Improper token"
  also: ["Discord bot token rejected"]
  name: discord
  class: broken
  ended_by: *discord
  concerns: platform
  reason: {en: "Discord rejects the bot's token", zh: "Discord 拒绝了机器人的令牌"}
  remedy:
    en: "Reset it in Discord's Developer Portal, set DISCORD_BOT_TOKEN in .env, and restart the gateway."
    zh: "请在 Discord 开发者后台重置令牌，填入 .env 的 DISCORD_BOT_TOKEN，然后重启网关。"

- pattern: "Discord messages are being denied because no allowlist is configured"
  name: discord-allowlist
  class: broken
  lasts: true
  reason: {en: "The Discord bot answers nobody, because nobody is allowed", zh: "没有设置允许的用户，Discord 机器人不会回复任何人"}
  remedy:
    en: "Put your user ID in DISCORD_ALLOWED_USERS in .env, and restart the gateway."
    zh: "请将你的用户 ID 填入 .env 的 DISCORD_ALLOWED_USERS，然后重启网关。"

- pattern: "Slack attachment access failed for {}Missing scope: {each}."
  name: slack-scopes
  class: broken
  reason: {en: "The Slack app lacks a permission, and cannot read files", zh: "Slack 应用缺少权限，无法读取文件"}
  remedy:
    en: "Give the app the manifest from `hermes slack manifest`, and reinstall it in Slack."
    zh: "请用 `hermes slack manifest` 生成的清单更新应用，并在 Slack 中重新安装。"

- pattern: "The configured Slack token for workspace {} authenticated as a USER"
  name: slack-token
  class: broken
  lasts: true
  reason:
    en: "Hermes has a person's Slack token, and takes their mentions for its own"
    zh: "Hermes 使用的是个人的 Slack 令牌，会把对此人的提及当成在叫自己"
  remedy:
    en: "Set SLACK_BOT_TOKEN in .env to the token that starts with xoxb-, and restart the gateway."
    zh: "请将 .env 的 SLACK_BOT_TOKEN 设为以 xoxb- 开头的令牌，然后重启网关。"

- pattern: "WhatsApp is enabled but not paired"
  also: ["WhatsApp enabled but not paired"]
  name: whatsapp
  class: broken
  lasts: true
  concerns: platform
  reason: {en: "WhatsApp is on, but no phone is paired", zh: "WhatsApp 已开启，但尚未与手机配对"}
  remedy:
    en: "Run `hermes whatsapp` and scan the code, or remove WHATSAPP_ENABLED from .env."
    zh: "请运行 `hermes whatsapp` 并扫码，或从 .env 中移除 WHATSAPP_ENABLED。"

- pattern: "Node.js not found. WhatsApp requires Node.js"
  also: ["] Bridge script not found: "]
  name: whatsapp
  class: broken
  lasts: true
  concerns: platform
  reason: {en: "The WhatsApp bridge, or the Node.js that it needs, is missing", zh: "缺少 WhatsApp 桥接程序或它所需的 Node.js"}
  remedy:
    en: "Use Hermes's own Docker image, which has both, or remove WHATSAPP_ENABLED from .env."
    zh: "请使用两者都自带的 Hermes 官方 Docker 镜像，或从 .env 中移除 WHATSAPP_ENABLED。"

- pattern: "WhatsApp bridge process exited unexpectedly"
  also: ["] Failed to start bridge: {detail}"]
  name: whatsapp-bridge
  class: broken
  at_least: 6
  reason: {en: "The WhatsApp bridge keeps stopping", zh: "WhatsApp 桥接程序反复退出"}
  remedy: {en: "Pair again with `hermes whatsapp`, and restart the gateway.", zh: "请用 `hermes whatsapp` 重新配对，然后重启网关。"}

- pattern: "] Session expired; pausing for {} minutes"
  name: weixin
  class: broken
  at_least: 3
  ended_by: &weixin ["] inbound from="]
  concerns: platform
  reason: {en: "The Weixin login has expired, so no message arrives", zh: "微信登录已过期，收不到消息"}
  remedy:
    en: "Run `hermes gateway setup`, choose Weixin and scan the code. Restart the gateway."
    zh: "请运行 `hermes gateway setup`，选择微信并扫码，然后重启网关。"

- pattern: "iLink sendmessage session not ready"
  name: weixin-session
  class: broken
  ended_by: *weixin
  reason: {en: "Weixin does not let the bot write to you until you write to it", zh: "在你先发消息之前，微信不允许机器人给你发消息"}
  remedy: {en: "Send the bot any message in Weixin.", zh: "请在微信里给机器人随便发一条消息。"}

- pattern: "[Email] IMAP connection failed: {detail}"
  also: ["[Email] SMTP connection failed: {detail}", "[Email] SMTP authentication failed: {detail}"]
  name: email
  class: broken
  ended_by: ["[Email] SMTP connection test passed"]
  concerns: platform
  reason: {en: "Hermes cannot log in to the mailbox", zh: "Hermes 无法登录邮箱"}
  remedy:
    en: "Check the hosts and EMAIL_PASSWORD in .env, and restart the gateway. Most providers want an app password."
    zh: "请检查 .env 中的服务器地址和 EMAIL_PASSWORD，然后重启网关。多数邮箱需要使用授权码。"

- pattern: "[Email] IMAP fetch error: {detail}"
  name: email-inbox
  class: broken
  at_least: 100
  reason: {en: "Hermes keeps failing to fetch mail", zh: "Hermes 反复收信失败"}
  remedy:
    en: "Check EMAIL_IMAP_HOST and EMAIL_PASSWORD in .env, and restart the gateway."
    zh: "请检查 .env 中的 EMAIL_IMAP_HOST 和 EMAIL_PASSWORD，然后重启网关。"

- pattern: "Matrix: permanent auth error"
  name: matrix
  class: broken
  lasts: true
  concerns: platform
  reason: {en: "The Matrix server has ended Hermes's login", zh: "Matrix 服务器已注销 Hermes 的登录"}
  remedy: {en: "Set a new MATRIX_ACCESS_TOKEN in .env, and restart the gateway.", zh: "请在 .env 中填入新的 MATRIX_ACCESS_TOKEN，然后重启网关。"}

- pattern: "Matrix: dropping encrypted messages in "
  also: ["Matrix: E2EE is required but dependencies are missing"]
  name: matrix-encryption
  class: broken
  lasts: true
  reason: {en: "Hermes cannot read encrypted Matrix rooms", zh: "Hermes 无法读取加密的 Matrix 房间"}
  remedy:
    en: "Install mautrix[encryption], set MATRIX_E2EE_MODE=required in .env, and restart the gateway."
    zh: "请安装 mautrix[encryption]，在 .env 中设置 MATRIX_E2EE_MODE=required，然后重启网关。"

- pattern: "] Kicked by server (another WS connection established)"
  name: wecom
  class: broken
  lasts: true
  concerns: platform
  reason: {en: "Another program has taken over the WeCom bot", zh: "企业微信机器人已被另一个程序接管"}
  remedy: {en: "Stop the other program, and restart the gateway.", zh: "请停止那个程序，然后重启网关。"}

- pattern: "Refusing to start: API_SERVER_KEY is "
  name: api_server
  class: broken
  lasts: true
  concerns: platform
  reason: {en: "The API server does not start without a strong key", zh: "没有足够强的密钥，API 服务器不会启动"}
  remedy:
    en: "Set API_SERVER_KEY in .env to the output of `openssl rand -hex 32`, and restart the gateway."
    zh: "请将 .env 的 API_SERVER_KEY 设为 `openssl rand -hex 32` 的输出，然后重启网关。"

- pattern: "[webhook] Dynamic route '{subject}' skipped: "
  also: ["[webhook] Route {subject} has no HMAC secret", "[webhook] Route {subject} HMAC secret is missing"]
  class: broken
  reason:
    en: "The webhook {subject} takes no calls, because its secret or setup is not valid"
    zh: "webhook {subject} 的密钥或设置无效，不接受任何请求"
  remedy:
    en: "Give it a secret in config.yaml, or make it again with `hermes webhook subscribe`."
    zh: "请在 config.yaml 中为它设置 secret，或用 `hermes webhook subscribe` 重新创建。"

- pattern: "[{subject}] Could not bind {detail}. Set a different"
  class: broken
  lasts: true
  ended_by: &up ["✓ {subject} connected", "✓ {subject} reconnected"]
  concerns: platform
  reason: {en: "{subject} cannot open its port", zh: "{subject} 无法监听端口"}
  remedy:
    en: "Stop what holds the port, or set another under platforms in config.yaml. Restart the gateway."
    zh: "请停止占用端口的程序，或在 config.yaml 的 platforms 下另设端口，然后重启网关。"

# Each comes with a record that names the platform as config.yaml does.
- pattern: "No adapter available for enabled "
  also:
    - "Platform '{}' requirements not met"
    - "Platform '{}' config validation "
    - "is registered but adapter creation failed"
    - "Deferred load of platform '{}' failed"
    - "Failed to connect to Telegram: "
    - "Failed to connect to Discord: "
    - "Telegram polling bootstrap conflict"
    - "flagging NEEDS_ATTENTION"
  class: by-design
  reason: {en: "A platform that stays unconnected is reported by its name", zh: "持续无法连接的平台会按名称另行报告"}

- pattern: "No adapter available for {subject}"
  also: ["No adapter for '{subject}' {} is the plugin installed?"]
  class: broken
  lasts: true
  ended_by: *up
  concerns: platform
  reason: {en: "{subject} is on and cannot connect: its package, plugin or settings are missing", zh: "{subject} 已开启却无法连接：缺少所需的软件包、插件或设置"}
  remedy:
    en: "Run `hermes gateway setup` for it, or set platforms.{subject}.enabled to false. Restart the gateway."
    zh: "请用 `hermes gateway setup` 设置它，或将 platforms.{subject}.enabled 设为 false，然后重启网关。"

- pattern: "Reconnect {subject}: non-retryable error ({detail}), removing from retry queue"
  also:
    - "Reconnect {subject}: {detail}, removing from retry queue"
    - "✗ {subject} failed to connect"
    - "✗ {subject} error: {detail}"
    - "Fatal {subject} adapter error ({}): {detail}"
    - "Reconnect {subject} error: {detail}, next retry in"
  class: broken
  ended_by: *up
  concerns: platform
  reason: {en: "Hermes cannot connect to {subject}", zh: "Hermes 无法连接 {subject}"}
  remedy:
    en: "Check the network, and its login with `hermes gateway setup`. Restart the gateway."
    zh: "请检查网络，并用 `hermes gateway setup` 检查登录信息，然后重启网关。"

- pattern: "aiohttp_socks not installed — SOCKS proxy"
  name: socks-proxy
  class: broken
  lasts: true
  reason: {en: "A chat platform goes without your SOCKS proxy, because a package is missing", zh: "因缺少软件包，聊天平台没有使用你设置的 SOCKS 代理"}
  remedy:
    en: "Set an HTTP proxy instead, or install aiohttp-socks. Restart the gateway."
    zh: "请改用 HTTP 代理，或安装 aiohttp-socks，然后重启网关。"

- pattern: "Opus codec not found"
  also:
    - "Reached Discord's limit of {} slash commands"
    - "Group DMs (multi-person DMs) will not work"
    - "Matrix: E2EE optional but dependencies are missing"
    - "DM topics setup failed (non-fatal)"
    - "Could not register Telegram command menu"
  class: by-design
  reason: {en: "An extra of the platform is left out, and chats still work", zh: "平台的某项附加功能不可用，聊天不受影响"}
