# Model providers and their logins. A call that fails for good is in `common.yaml`.

- pattern: "is terminally invalid ({}Re-run 'hermes auth add {subject}'"
  also: ["credential pool: pruning DEAD manual entry {}`hermes auth add {subject}`"]
  class: broken
  reason: {en: "The login to {subject} has expired or was revoked", zh: "{subject} 的登录已过期或被撤销"}
  remedy: {en: "Log in again with `hermes auth add {subject}`.", zh: "请用 `hermes auth add {subject}` 重新登录。"}

- pattern: "Nous OAuth state quarantined (terminal auth death)"
  name: nous
  class: broken
  reason: {en: "The login to Nous has expired or was revoked", zh: "Nous 的登录已过期或被撤销"}
  remedy: {en: "Log in again with `hermes auth add nous`.", zh: "请用 `hermes auth add nous` 重新登录。"}

- pattern: "credential pool: marking {each} DEAD ({detail})"
  also: ["Credential auth failure persists after {} refreshes"]
  name: login
  class: broken
  reason: {en: "A provider has refused one of your logins for good", zh: "服务商已永久拒绝你的某个登录凭据"}
  remedy:
    en: "Find it with `hermes auth list`, and log in again with `hermes auth add`."
    zh: "请用 `hermes auth list` 找到它，再用 `hermes auth add` 重新登录。"

- pattern: "Primary provider auth failed"
  name: main-login
  class: broken
  at_least: 3
  reason: {en: "The main provider's login fails, so Hermes turns to the fallback model", zh: "主服务商登录失败，Hermes 转而使用备用模型"}
  remedy: {en: "Log in again, or set the key, with `hermes model`.", zh: "请用 `hermes model` 重新登录或设置密钥。"}

- pattern: "auth: failed to parse {}starting with empty store"
  also: ["auth: could not read {}leaving the store on disk untouched"]
  name: auth.json
  class: broken
  reason: {en: "Hermes cannot read auth.json, which holds its logins", zh: "Hermes 无法读取保存登录信息的 auth.json"}
  remedy:
    en: "See that Hermes's user owns it. If it is damaged, log in again with `hermes auth add`."
    zh: "请确认它属于 Hermes 的用户。如已损坏，请用 `hermes auth add` 重新登录。"

- pattern: "Profile {} via {subject} refused for billing/credits"
  class: broken
  reason: {en: "{subject} has no credit left, so the fallback model answers", zh: "{subject} 余额不足，已改由备用模型回答"}
  remedy: {en: "Top up the account, or pick another model with /model.", zh: "请为账户充值，或用 /model 换一个模型。"}

- pattern: "this account is not entitled to {subject} via "
  class: broken
  reason: {en: "Your plan does not include the model {subject}", zh: "你的套餐不包含模型 {subject}"}
  remedy: {en: "Pick another model with `hermes model`.", zh: "请用 `hermes model` 换一个模型。"}

- pattern: "key_env {subject} is set but the variable is empty/unset"
  class: broken
  reason: {en: "A provider's key is to come from {subject}, which is empty", zh: "服务商的密钥应来自 {subject}，但它是空的"}
  remedy: {en: "Set {subject} in .env, and restart the gateway.", zh: "请在 .env 中设置 {subject}，然后重启网关。"}

- pattern: "Fallback to {subject} failed: provider not configured"
  also: ["Fallback skip: {subject}/{} is not locally usable", "Fallback entry {subject}/{} is misconfigured and was skipped"]
  class: broken
  reason: {en: "The fallback provider {subject} was needed, but is not set up", zh: "需要使用备用服务商 {subject} 时，它尚未配置好"}
  remedy:
    en: "Log in with `hermes auth add {subject}`, or drop it with `hermes fallback remove`."
    zh: "请用 `hermes auth add {subject}` 登录，或用 `hermes fallback remove` 将其移除。"

- pattern: "custom_providers in config.yaml is a dict, not a list"
  also: ["custom_providers is a {}, expected a list"]
  name: custom_providers
  class: broken
  reason: {en: "Hermes ignores custom_providers, because it is not a list", zh: "custom_providers 不是列表，Hermes 已将其忽略"}
  remedy: {en: "Start each of its entries in config.yaml with a dash.", zh: "请在 config.yaml 中让它的每个条目以短横线开头。"}

- pattern: "Invalid {subject} in config.yaml: {}alling back to"
  class: broken
  reason: {en: "Hermes ignores {subject}, because its value is not valid", zh: "{subject} 的值无效，Hermes 已将其忽略"}
  remedy: {en: "Set it to a plain number in config.yaml, without a unit such as K.", zh: "请在 config.yaml 中将其设为纯数字，不要带 K 之类的单位。"}

- pattern: "the anthropic SDK is not installed"
  name: anthropic-package
  class: broken
  reason: {en: "A provider needs the Python package anthropic, which is missing", zh: "某个服务商需要 Python 软件包 anthropic，但尚未安装"}
  remedy: {en: "Install it in Hermes's Python, and restart the gateway.", zh: "请在 Hermes 的 Python 环境中安装它，然后重启网关。"}

- pattern: "Ollama runtime context too small for Hermes tool use"
  name: ollama
  class: broken
  ended_by: &answered ["API call #{}: model="]
  reason: {en: "Ollama gives the model too little context for Hermes's tools", zh: "Ollama 分给模型的上下文太小，容不下 Hermes 的工具"}
  remedy: {en: "Set model.ollama_num_ctx to 65536 in config.yaml.", zh: "请将 config.yaml 中的 model.ollama_num_ctx 设为 65536。"}

- pattern: "Invalid API response after {} retries"
  also: ["Empty response (no content or reasoning) after {} retries", "Reasoning-only response {}after {}retries"]
  name: empty-answers
  class: broken
  at_least: 3
  ended_by: *answered
  reason: {en: "The model keeps giving empty or broken answers", zh: "模型反复给出空的或无效的回答"}
  remedy:
    en: "Pick another model with /model, or add one with `hermes fallback add`."
    zh: "请用 /model 换一个模型，或用 `hermes fallback add` 添加备用模型。"

- pattern: "Output-cap error not routed into compression"
  name: output-limit
  class: broken
  ended_by: *answered
  reason: {en: "Hermes asks for a longer answer than the provider allows", zh: "Hermes 请求的回答长度超过了服务商的上限"}
  remedy:
    en: "Check the model's output limit on its server or proxy, or pick another model with /model."
    zh: "请检查服务器或代理上该模型的输出上限，或用 /model 换一个模型。"

- pattern: "Auxiliary auto-detect: no provider available"
  also: ["Auxiliary {} and all fallbacks exhausted", "Auxiliary {} and no fallback available"]
  name: auxiliary
  class: broken
  at_least: 10
  reason: {en: "Side tasks, such as summaries and reading images, find no model that answers", zh: "摘要、识图等辅助任务找不到可用的模型"}
  remedy:
    en: "Set a provider and a model that work under auxiliary in config.yaml."
    zh: "请在 config.yaml 的 auxiliary 下设置可用的服务商和模型。"

- pattern: "API call failed ({}) error_type="
  also:
    - "Invalid API response (retry "
    - "Stream {} on attempt {} — retrying"
    - "Stream stale for "
    - "streaming API call stale for "
    - "Codex stream produced "
    - "Codex zero-event retry"
    - "Streaming failed after partial delivery"
    - "Partial stream "
    - "Stream ended with no finish_reason"
    - "Clean EOF, no finish_reason"
    - "Stream died after deltas"
    - "superseded by a newer stream"
    - "from a superseded stream writer"
    - "Discarding chunk from superseded stream"
    - "auto-recovery cycle "
    - "dead connection(s) in "
    - "Detected closed shared OpenAI client"
    - "stale-connection error on converse"
    - "retries — attempting fallback"
    - "Thinking block signature recovery"
    - "Invalid encrypted reasoning recovery"
    - "Reasoning-effort recovery"
    - "Reasoning-disable recovery"
    - "llama.cpp grammar recovery: stripped"
    - "Dropping reasoning item minted by"
  class: by-design
  reason: {en: "A call to the model broke off, and Hermes tries again", zh: "对模型的调用中断，Hermes 会重试"}

- pattern: "tool_call arguments for "
  also:
    - "Corrupted tool_call arguments repaired"
    - "Pre-call sanitizer: "
    - "coerce_tool_args: "
    - "Removed duplicate tool call"
    - "Model reused tool call id"
    - "Normalized provider-minted parallel tool-call ids"
    - "Discarding bare tool-call marker"
    - "excess delegate_task call(s)"
    - "finish_reason=tool_calls with empty tool_calls array"
    - "Degenerate final: "
    - "Reasoning-only clean stop"
    - "Recovered dangling side-effecting tool call(s)"
    - "duplicate tool name '"
  class: by-design
  reason: {en: "The model made a slip, and Hermes corrects it or asks again", zh: "模型出了小错，Hermes 会纠正或重新询问"}

- pattern: "resolve_provider_client: {} requested but "
  also:
    - "Auxiliary {}skipping to next fallback"
    - "no longer in Nous catalog; retrying"
    - "Vision provider {} unavailable, falling back"
    - "Fallback skip: "
    - "Copilot token validation failed"
    - "auth: migrating stale nous portal_base_url"
    - "Failed to fetch model metadata from OpenRouter"
    - "models.dev disk cache"
  class: by-design
  reason: {en: "Hermes moves on to the next provider or source", zh: "Hermes 会改用下一个服务商或来源"}

- pattern: "Title generation failed"
  also: ["Auto-title failed", "Model declined to respond", "Agent turn {}; reply sanitized for chat"]
  class: by-design
  reason: {en: "Only a title is missing, or the chat was told at once", zh: "只是缺少标题，或已当场在聊天中说明"}
