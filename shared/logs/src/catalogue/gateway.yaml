# The gateway's own life: its start, its turns, its connections and its stop.

# These quote the errors of the platforms, so they come before the entries for those.
- pattern: "Gateway started with no connected platforms"
  also:
    - "Gateway hit a non-retryable startup conflict"
    - "configured platform(s) failed to start and are parked"
    - "platform(s) fatally misconfigured and parked"
    - "No adapter could be created for any of the"
    - "No connected messaging platforms remain"
  class: by-design
  reason: {en: "A summary. Each platform's own failure is reported", zh: "这只是汇总，各平台的故障会分别报告"}

- pattern: "Refusing to start: {subject} has dm_policy/group_policy set to 'open'"
  class: broken
  lasts: true
  reason: {en: "The gateway refuses to start, because {subject} is open to everyone", zh: "{subject} 对所有人开放，网关因此拒绝启动"}
  remedy:
    en: "Set its dm_policy and group_policy to allowlist, and restart the gateway."
    zh: "请将其 dm_policy 和 group_policy 设为 allowlist，然后重启网关。"

- pattern: "Gateway multiplexer config error: {detail}"
  also: ["Secondary-profile adapter startup failed: {detail}"]
  name: profiles
  class: broken
  lasts: true
  reason: {en: "The gateway cannot serve its other profiles", zh: "网关无法为其他配置档提供服务"}
  remedy: {en: "Correct that profile's config.yaml, and restart the gateway.", zh: "请修正该配置档的 config.yaml，然后重启网关。"}

- pattern: "both configure {subject} with the same credential"
  class: broken
  lasts: true
  reason:
    en: "Two profiles have the same {subject} bot, so one of them does not answer"
    zh: "两个配置档使用同一个 {subject} 机器人，其中一个不会回复"
  remedy: {en: "Give each profile a token of its own in its .env, and restart the gateway.", zh: "请在各配置档的 .env 中使用不同的令牌，然后重启网关。"}

- pattern: "Pairing file {} exists but is not readable"
  name: pairing
  class: broken
  reason: {en: "Hermes cannot read who is paired, and turns them away", zh: "Hermes 无法读取配对名单，已配对的用户会被拒绝"}
  remedy:
    en: "Give the pairing files back to Hermes's user with chown, or restart the container."
    zh: "请用 chown 将配对文件归还给 Hermes 的用户，或重启容器。"

- pattern: "Supervised task hosted_room_worker died"
  also: ["Group Chat worker failed to start"]
  class: by-design
  reason:
    en: "Only the desktop's group chats need this worker, and they say so when it is down"
    zh: "只有桌面端的群聊需要此任务，它停止时群聊自己会提示"

- pattern: "Supervised task {subject} died {} times in rapid succession"
  class: broken
  lasts: true
  reason: {en: "The gateway gave up on its task {subject}, which kept crashing", zh: "网关的后台任务 {subject} 反复崩溃，已不再重启"}
  remedy: {en: "Send /restart. If it comes back, update Hermes.", zh: "请发送 /restart。如果再次出现，请更新 Hermes。"}

- pattern: "exited UNCLEANLY ({}suspected_oom=True"
  name: memory-limit
  class: broken
  at_least: 2
  reason: {en: "The gateway keeps being killed, probably for lack of memory", zh: "网关反复被强制终止，很可能是内存不足"}
  remedy:
    en: "Raise the container's memory limit, or switch off MCP servers that you do not use."
    zh: "请提高容器的内存上限，或关闭不用的 MCP 服务器。"

- pattern: "Gateway event loop missed {} consecutive liveness probes"
  name: frozen
  class: broken
  at_least: 3
  reason: {en: "The gateway keeps freezing, and has to start again", zh: "网关反复卡死，只能重新启动"}
  remedy: {en: "Give the container more CPU and memory, or disable the newest plugin.", zh: "请为容器分配更多 CPU 和内存，或停用最近安装的插件。"}

- pattern: "Agent idle for {} (timeout {}) in session"
  also: ["Turn liveness watchdog aborted turn"]
  name: stuck-turns
  class: broken
  at_least: 3
  reason: {en: "Requests keep hanging until Hermes gives them up", zh: "请求反复卡住，直到被 Hermes 放弃"}
  remedy:
    en: "Switch off the tool that hangs with `hermes tools`, or pick a faster model with /model."
    zh: "请用 `hermes tools` 关闭卡住的工具，或用 /model 换一个更快的模型。"

- pattern: "Invalid timezone '"
  name: timezone
  class: broken
  lasts: true
  reason: {en: "The time zone is not valid, so jobs run by the server's clock", zh: "时区无效，定时任务改按服务器时间运行"}
  remedy:
    en: "Set timezone in config.yaml to a name such as Asia/Shanghai, and restart the gateway."
    zh: "请将 config.yaml 中的 timezone 设为 Asia/Shanghai 这样的名称，然后重启网关。"

- pattern: "Config ref {}: {subject} is not set (check"
  class: broken
  lasts: true
  reason: {en: "config.yaml uses the variable {subject}, which is not set", zh: "config.yaml 引用了未设置的变量 {subject}"}
  remedy:
    en: "Set it in .env or take it out of config.yaml, and restart the gateway."
    zh: "请在 .env 中设置它，或从 config.yaml 中移除，然后重启网关。"

- pattern: "[Gateway] Auto-skill '{subject}' not found"
  also: ["[webhook] Skill '{subject}' not found"]
  class: broken
  reason: {en: "A chat or a webhook is bound to the skill {subject}, which is missing", zh: "某个聊天或 webhook 绑定的技能 {subject} 不存在"}
  remedy:
    en: "Install it with `hermes skills install`, or take it out of config.yaml."
    zh: "请用 `hermes skills install` 安装，或将其从 config.yaml 中移除。"

- pattern: "while disconnecting {} adapter; continuing shutdown"
  also:
    - "- forcing continue"
    - "✗ {} disconnect error after"
    - "did not exit after SIGTERM, sending SIGKILL"
    - "Shutdown watchdog fired after"
    - "Shutdown phase: "
    - "MCP shutdown did not finish within"
    - "Agent resource cleanup{} exceeded"
    - "Restart after-turn wait timed out"
    - "Restart requested with {} active work unit(s)"
    - "Restart deferred wait: "
    - "Timed out flushing {} runtime status"
    - "in-flight cron job(s) interrupted"
    - "did not exit within 5s; "
    - "during disconnect"
  class: by-design
  reason: {en: "A stop took long, and Hermes cut it short", zh: "停止耗时过长，Hermes 已强制结束"}

- pattern: "exited UNCLEANLY"
  also:
    - "Restart-loop breaker TRIPPED"
    - "Auto-suspended stuck session"
    - "stuck-loop session(s)"
    - "handoff(s) stranded in 'running'"
    - "Skipping auto-resume for "
    - "Skipping legacy unprefixed voice mode key"
    - "drain-control: ignoring expired drain marker"
  class: by-design
  reason: {en: "Hermes clears up after its last run", zh: "Hermes 在清理上一次运行的遗留"}

- pattern: "Healing stale session lock"
  also:
    - "repointing stale sessions.json entry"
    - "is ended in state.db but still live in sessions.json"
    - "Rescued orphaned FIFO overflow event"
    - "turn lease contention on session"
    - "Interrupt recursion depth"
    - "Agent cache over cap"
    - "Agent cache pressure: "
    - "background process(es) created by abandoned turn"
    - "recovering last-known-good model"
    - "Supervised task {} died: "
    - "Reconnect watcher task is dead"
    - "response_delivery_recovered"
    - "Normal final-send NOT suppressed"
    - "Persisted transcript lagged live cached history"
    - "Session stall detected: "
    - "Wedged-turn stack dump"
    - "Turn liveness watchdog fired"
    - "Turn ended with pending tool result"
  class: by-design
  reason: {en: "Hermes puts a conversation's state right by itself", zh: "Hermes 会自行修正会话状态"}

- pattern: "] Connect attempt {}retrying in"
  also:
    - "Telegram network {}scheduling reconnect"
    - "Telegram polling degraded ("
    - "Telegram polling reconnect failed"
    - "Telegram polling heartbeat: "
    - "Telegram polling retry {} failed"
    - "Telegram polling stall confirmed"
    - "Connected in degraded Telegram mode"
    - "deleteWebhook failed with a recoverable network error"
    - "General request pool drained"
    - "Replaced wedged getUpdates HTTP client"
    - "triggering polling restart"
    - "Polling progress verifier connectivity probe failed"
    - "updater.stop() timed out"
    - "Telegram fallback-IP discovery failed"
    - "[Telegram] Sticky {} failed; "
    - "Dual-stack api.telegram.org path failed"
    - "IPv4 Telegram API IP {} failed"
    - "[Telegram] Holding inbound"
    - "[Telegram] Redispatching "
    - "Discord Gateway WebSocket {}unhealthy"
    - "[Slack] Socket Mode unhealthy"
    - "[Feishu] WebSocket client thread exited unexpectedly"
    - "Mattermost WS error: {} reconnecting in"
    - "Matrix: sync error: {} retrying in"
    - "Signal SSE: {}(reconnecting in"
    - "Signal: SSE idle for"
    - "] WebSocket closed: code="
  class: by-design
  reason: {en: "The connection dropped, and Hermes makes it again", zh: "连接中断，Hermes 会自行重连"}

- pattern: "] Send failed (attempt "
  also:
    - "] Network error on send (attempt "
    - "[Feishu] Send attempt {}retrying in"
    - "] send chunk failed to={}retrying in"
    - "] rate limited for {}backing off"
    - "] session expired for {} without context_token"
    - "Transient network error editing message"
    - "Typing indicator rate-limited"
    - "Discord rate-limited slash command sync"
    - "Slash command sync timed out"
    - "trying plain-text fallback"
    - "; falling back to plain text"
    - "falling back to per-image"
    - "Button-based approval failed"
    - "URL-based send_photo failed, trying file upload"
    - "as photo, trying document fallback"
    - "] Thread {} not found{} retrying "
    - "] Reply target {} retrying "
    - "Passive reply failed"
    - "[Slack] Native streaming unavailable"
  class: by-design
  reason: {en: "Hermes sends it again, or in a simpler form", zh: "Hermes 会重新发送，或改用更简单的形式"}

- pattern: "Unrecognized slash command /"
  also:
    - "Dropped silence-narration outbound"
    - "silence marker rejected on a user turn"
    - "Bot loop guard is dropping bot messages"
    - "Skipping unsafe MEDIA directive path"
    - "Skipping unsafe local file path"
    - "Blocked unsafe {}URL"
    - "blocked unsafe {}URL"
    - "Background review auto-denied dangerous command"
  class: by-design
  reason: {en: "Hermes held back what it should not send or do", zh: "Hermes 拦下了不应发送或执行的内容"}

- pattern: "Unauthorized user (ignored)"
  also:
    - "Dropping message from unauthorized user"
    - "Unauthorized slash attempt"
    - "Unauthorized {} click by"
    - "Rejected unauthorized {} click"
    - "Early reject of unauthorized user"
    - "rejecting invite to {} from unauthorized user"
  class: by-design
  reason: {en: "Someone without access was turned away", zh: "已拒绝没有权限的人"}

- pattern: "is explicitly disabled by platforms."
  also:
    - ".extra took precedence"
    - "contains chat-ID-shaped values"
    - "QQ_HOME_CHANNEL is deprecated"
    - "Ignoring stale SSL_CERT_FILE"
    - "Gateway control socket failed to start (non-fatal)"
    - "Loop tick socket unavailable"
    - "Memory monitoring unavailable"
    - "WEIXIN_GROUP_POLICY={} is set"
  class: by-design
  reason: {en: "A remark on the setup, which works as it is", zh: "关于配置的提示，现有配置仍可正常工作"}
