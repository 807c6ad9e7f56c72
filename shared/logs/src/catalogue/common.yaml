# The messages that most homes have, and those that the home itself can confirm. The keys are those of
# `logs.catalogue` in the policy.

- pattern: "Failed to connect to MCP server '{subject}' (command={}: {detail}"
  also:
    - "Failed to connect to MCP server '{subject}': {detail}"
    - "Failed to connect to MCP server '{subject}' {}: {detail}"
    - "MCP server '{subject}' failed initial connection after {}: {detail}"
    - "MCP server '{subject}' failed initial OAuth authentication{}: {detail}"
    - "MCP server '{subject}' failed after {} reconnection attempts{}: {detail}"
  class: broken
  ended_by: &connected
    - "MCP server '{subject}' ({}): registered {} tool(s)"
    # A revival that fails is logged as a new failure, and one that works is not logged.
    - "MCP server '{subject}': attempting revival"
    - "tool mcp__{subject}__{} completed ("
  switch: mcp_servers.{subject}.enabled
  concerns: mcp-server
  reason: {en: "MCP server {subject} cannot start", zh: "MCP 服务器 {subject} 无法启动"}
  remedy: {en: "Mend it and send /reload-mcp, or switch it off.", zh: "修好后发送 /reload-mcp，或将其关闭。"}

- pattern: "MCP server '{subject}' initial connection failed {}: {detail}"
  also:
    - "MCP server '{subject}' connection lost {}: {detail}"
    - "MCP server '{subject}' keepalive failed{}: {detail}"
  class: broken
  at_least: 50
  ended_by: *connected
  switch: mcp_servers.{subject}.enabled
  concerns: mcp-server
  reason: {en: "MCP server {subject} keeps losing its connection", zh: "MCP 服务器 {subject} 反复断开连接"}
  remedy: {en: "Mend it and send /reload-mcp, or switch it off.", zh: "修好后发送 /reload-mcp，或将其关闭。"}

- pattern: "STT provider '{}' configured but {detail}"
  also: ["Feature 'stt.{}' unavailable: {detail}"]
  name: stt
  class: broken
  ended_by: ["Transcribed {} via "]
  switch: stt.enabled
  reason: {en: "Speech to text is on, but voice messages cannot be read", zh: "语音转文字已开启，但无法识别语音消息"}
  remedy: {en: "Install its package or set its key, or switch it off.", zh: "请安装所需的软件包或设置密钥，或将其关闭。"}

- pattern: "Skill name collision for '{subject}': "
  class: broken
  concerns: skill-copies
  reason: {en: "Skill {subject} did not load, because its name is there twice", zh: "技能 {subject} 因重名而未能加载"}
  remedy: {en: "skill-audit tells which copy can go.", zh: "skill-audit 会指出哪一份可以移除。"}

- pattern: "Cron job '{}': skill not found, skipping{}'{subject}'"
  also: ["Cron job '{subject}': skill not found, skipping"]
  class: broken
  concerns: job-skill
  reason: {en: "A cron job ran without its skill: {subject}", zh: "定时任务在缺少技能的情况下运行：{subject}"}
  remedy: {en: "Install the skill, or take it out of the job.", zh: "请安装该技能，或将其从任务中移除。"}

# The parser's own words may quote a line of the file, so they are not taken as a detail.
- pattern: "Failed to parse {}config.yaml: "
  also: ["Falling back to default config", "Keeping the previously loaded config",
         "Your settings file ({}) has a formatting error"]
  name: config.yaml
  class: broken
  concerns: config
  reason: {en: "Hermes could not parse config.yaml, and offered every default tool", zh: "Hermes 无法解析 config.yaml，因而提供了全部默认工具"}
  remedy: {en: "toolsets-sync names the line.", zh: "toolsets-sync 会指出出错的行。"}

- pattern: "platform '{subject}' has no valid toolsets configured"
  also: ["platform_toolsets.{subject} {}expected a YAML list of toolset names", "expected a YAML list of toolset names"]
  name: platform_toolsets
  class: broken
  concerns: toolset-list
  reason: {en: "Hermes cannot use the toolset list of {subject}", zh: "Hermes 无法使用 {subject} 的工具集列表"}
  remedy: {en: "toolsets-sync names the entry.", zh: "toolsets-sync 会指出有问题的条目。"}

- pattern: "check_fn {subject} raised; dependent tools will be unavailable"
  class: broken
  ended_by: ["check_fn {subject} returned False; dependent tools will be unavailable"]
  reason: {en: "Some tools are missing, because their check {subject} crashes", zh: "检查 {subject} 崩溃，导致部分工具缺失"}
  remedy: {en: "Update Hermes, or the plugin that brings those tools.", zh: "请更新 Hermes 或提供这些工具的插件。"}

- pattern: "wake.start({}): not available"
  also: ["Feature 'wake.{}' unavailable"]
  class: by-design
  reason: {en: "The desktop asks for the wake word even when it is off", zh: "即使唤醒词已关闭，桌面端也会请求它"}

- pattern: "wake.start({}): failed to start listener: {detail}"
  name: wake-word
  class: broken
  switch: wake_word.enabled
  reason: {en: "The wake word is on, but cannot listen", zh: "唤醒词已开启，但无法监听"}
  remedy: {en: "Check the microphone, or switch it off.", zh: "请检查麦克风，或将其关闭。"}

- pattern: "wake word: "
  class: by-design
  reason: {en: "The wake word's detector reports on its work", zh: "唤醒词检测器的状态报告"}

# Where Bedrock is the provider, the calls that then fail are reported.
- pattern: "boto3 lazy install did not complete"
  class: by-design
  reason: {en: "Hermes asks for Bedrock's package, also on a home without Bedrock", zh: "即使未使用 Bedrock，Hermes 也会尝试安装其软件包"}

- pattern: "Feature '{subject}' unavailable: {detail}"
  class: broken
  at_least: 3
  reason: {en: "Hermes cannot install what {subject} needs", zh: "Hermes 无法安装 {subject} 所需的软件包"}
  remedy: {en: "Install the package by hand, or stop using the feature.", zh: "请手动安装该软件包，或停用此功能。"}

- pattern: "Another gateway instance is already running"
  also:
    - "Another gateway instance (PID {}) started during our startup"
    - "Gateway runtime lock is already held"
    - "PID file race lost"
    - "Refusing to start a second gateway on this host"
  name: second-gateway
  class: broken
  at_least: 5
  reason: {en: "Something keeps starting a second gateway", zh: "有程序反复启动第二个网关"}
  remedy: {en: "Leave only one service or container that runs the gateway.", zh: "请只保留一个运行网关的服务或容器。"}

- pattern: "Non-retryable client error: Error code: 401 - {detail}"
  name: model
  class: broken
  ended_by: ["API call #{}: model="]
  reason: {en: "The model's provider refuses the key or login (401)", zh: "模型服务商拒绝了密钥或登录（401）"}
  remedy: {en: "Renew the key in .env, or log in again with `hermes model`.", zh: "请更新 .env 中的密钥，或用 `hermes model` 重新登录。"}

- pattern: "Non-retryable client error: Error code: 402 - {detail}"
  name: model
  class: broken
  ended_by: ["API call #{}: model="]
  reason: {en: "The credit at the model's provider is used up (402)", zh: "模型服务商处的余额已用完（402）"}
  remedy: {en: "Add credit, or choose another model with /model.", zh: "请充值，或用 /model 换一个模型。"}

- pattern: "API call failed after {} retries. {detail}"
  also: ["Non-retryable client error: {detail}"]
  name: model
  class: broken
  ended_by: ["API call #{}: model="]
  reason: {en: "The model's provider refuses or fails", zh: "模型服务商拒绝请求或出错"}
  remedy: {en: "Check the key, the credit and the provider's status, or set a fallback model.", zh: "请检查密钥、余额和服务商状态，或设置备用模型。"}

- pattern: "Auxiliary: marking {subject} unhealthy"
  class: by-design
  reason: {en: "Side tasks move on to the next provider", zh: "辅助任务会改用下一个服务商"}

- pattern: "Auxiliary Nous client unavailable"
  class: by-design
  reason: {en: "Hermes tries each provider for side tasks, also those without a login", zh: "Hermes 会为辅助任务逐个尝试服务商，包括未登录的"}

- pattern: "API call failed (attempt "
  also: ["Retrying API call in ", "Streaming failed before delivery"]
  class: by-design
  reason: {en: "Hermes tries again, and logs it when it gives up", zh: "Hermes 会重试，放弃时另有记录"}

- pattern: "returned False; dependent tools will be unavailable"
  class: by-design
  reason: {en: "A tool that is not set up is left out", zh: "未配置的工具不会被提供"}

- pattern: "collides with a core Hermes command; skipping auto-registration"
  also: ["maps to slash command {} already claimed by "]
  class: by-design
  reason: {en: "The skill has no slash command, and still loads", zh: "该技能没有斜杠命令，但仍可加载"}

- pattern: "is shadowed by a higher-precedence copy"
  class: by-design
  reason: {en: "Of two skills with one name, Hermes takes the nearer one", zh: "两个技能同名时，Hermes 采用优先级高的一个"}

- pattern: "Tool {} returned error ("
  class: by-design
  reason: {en: "The model gets the error, and acts on it", zh: "错误会交给模型处理"}

- pattern: "Blocked unauthorized user"
  also: ["Unauthorized user: "]
  class: by-design
  reason: {en: "A stranger was turned away", zh: "已拒绝陌生人"}

- pattern: "Connecting to Telegram (attempt "
  also: ["Discovering Telegram API fallback IPs", "Connected to Telegram"]
  class: by-design
  reason: {en: "Logged at every start", zh: "每次启动都会记录"}

- pattern: "failed, falling back to plain text"
  also:
    - "flood control"
    - "Primary api.telegram.org "
    - "Fallback IP {} failed"
    - "Telegram network error (attempt "
    - "Gateway swallowed transient network error"
  class: by-design
  reason: {en: "The chat's connection had a hiccup, and Hermes went round it", zh: "聊天连接出现短暂问题，Hermes 已自行绕过"}

- pattern: "linked SQLite {} is vulnerable to the WAL-reset corruption bug"
  class: by-design
  reason: {en: "Hermes avoids a bug of this SQLite by itself", zh: "Hermes 会自行避开此 SQLite 版本的缺陷"}

- pattern: "model.context_length pins "
  class: by-design
  reason: {en: "The context length of config.yaml goes before the provider's", zh: "config.yaml 中的上下文长度优先于服务商给出的值"}

- pattern: "pruning stale sessions.json entry"
  also:
    - "matches gateway pgid"
    - "Force-killed MCP process "
    - "Evicting stale _running_agents entry"
    - "Gateway drain timed out after "
    - "Cron ticker did not exit within "
    - "Empty response (no content or reasoning) — retry"
    - "Primary provider rate-limited"
    - "Cannot compress: only "
  class: by-design
  reason: {en: "Hermes tidies up after itself, or tries another way", zh: "Hermes 在自行清理，或改用其他办法"}

- pattern: "Job '{}' failed: "
  also: ["Delivery failed for job ", "Job '{}': delivery error"]
  class: by-design
  reason: {en: "A job that still fails is reported from its own record", zh: "仍在失败的任务会根据其自身的记录报告"}

- pattern: "Security posture audit found"
  also: ["[security {}/{}] ", "No env user allowlists configured", "No messaging platforms enabled",
         "Gateway approvals.mode=manual", "Docker backend is enabled for the messaging gateway"]
  class: by-design
  reason: {en: "Advice that the gateway repeats at every start", zh: "网关每次启动都会重复的建议"}

- pattern: "Starting Hermes Gateway"
  also: ["Gateway running with {} platform(s)", "Gateway stopped (total teardown", "Shutdown context: ", "starting MCP server '"]
  class: by-design
  reason: {en: "A start or a stop", zh: "启动或停止的记录"}
