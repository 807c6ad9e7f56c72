# What goes into the prompt, and the compression that keeps it within the model's context.

- pattern: "Context file {subject} blocked: {detail}"
  class: broken
  reason: {en: "{subject} is left out of the prompt, because it looks like a prompt injection", zh: "{subject} 疑似含有提示词注入，未被载入提示词"}
  remedy:
    en: "Reword phrases such as 'ignore previous instructions' in it, remove invisible characters, and send /new."
    zh: "请改写其中“ignore previous instructions”之类的语句，删除不可见字符，然后发送 /new。"

- pattern: "Context file {subject} TRUNCATED: {detail} — "
  class: broken
  reason: {en: "{subject} is too long, so the model does not see its middle", zh: "{subject} 太长，模型看不到中间的部分"}
  remedy:
    en: "Shorten it, or raise context_file_max_chars in config.yaml."
    zh: "请精简该文件，或调高 config.yaml 中的 context_file_max_chars。"

- pattern: "Context file {detail} read timed out after"
  name: context-file
  class: broken
  at_least: 3
  reason: {en: "A context file is left out of the prompt, because reading it takes too long", zh: "某个上下文文件读取太慢，未被载入提示词"}
  remedy: {en: "Move it to a local disk that does not sleep.", zh: "请将它移到不会休眠的本地磁盘上。"}

- pattern: "Memory entry from {subject} blocked at load time: {detail}"
  class: broken
  reason:
    en: "An entry of {subject} is hidden from the model, because it looks like a prompt injection"
    zh: "{subject} 中有一条内容疑似提示词注入，模型看不到它"
  remedy:
    en: "Reword or delete that entry in memories/{subject}, and send /new."
    zh: "请在 memories/{subject} 中改写或删除该条内容，然后发送 /new。"

- pattern: "exceeds its char limit on load: {detail}. Entries stay loaded"
  name: memory-full
  class: broken
  reason: {en: "A memory file is over its limit, so nothing new is remembered", zh: "记忆文件已超出上限，无法记住新内容"}
  remedy:
    en: "Shorten the files in memories, or raise memory.memory_char_limit or memory.user_char_limit."
    zh: "请精简 memories 中的文件，或调高 memory.memory_char_limit 或 memory.user_char_limit。"

- pattern: "skills.auto_load: skill(s) not found or disabled, skipped: {detail}"
  name: skills.auto_load
  class: broken
  reason: {en: "A skill that is to load in every chat is missing or off", zh: "应在每次对话中自动加载的技能不存在或已停用"}
  remedy:
    en: "Install it with `hermes skills install`, or take it out of skills.auto_load in config.yaml."
    zh: "请用 `hermes skills install` 安装，或将其从 config.yaml 的 skills.auto_load 中移除。"

- pattern: "Prefill messages file not found"
  also: ["Prefill messages file must contain a JSON array", "Failed to load prefill messages from "]
  name: prefill_messages_file
  class: broken
  lasts: true
  reason: {en: "Hermes cannot read the messages that are to open each chat", zh: "Hermes 无法读取用于每次对话开头的预填消息"}
  remedy:
    en: "Point prefill_messages_file in config.yaml at a JSON list, or remove it. Restart the gateway."
    zh: "请让 config.yaml 中的 prefill_messages_file 指向一个 JSON 列表，或删除该项，然后重启网关。"

- pattern: "Context length exceeded: {} Cannot compress further"
  also: [" payload too large. Cannot compress further", "compression failed after {} attempts"]
  name: context
  class: broken
  at_least: 2
  reason: {en: "A conversation no longer fits the model, even when compressed", zh: "即使经过压缩，对话仍超出模型的容量"}
  remedy:
    en: "Send /new. If it comes back, set model.context_length to what the provider really allows."
    zh: "请发送 /new。如果再次出现，请将 model.context_length 设为服务商实际允许的长度。"

- pattern: "Context overflow ({}) with auto-compaction disabled"
  name: compression.enabled
  class: broken
  at_least: 2
  reason: {en: "Conversations outgrow the model, and compression is off", zh: "对话超出了模型的容量，而压缩已关闭"}
  remedy:
    en: "Send /compress or /new, or set compression.enabled to true in config.yaml."
    zh: "请发送 /compress 或 /new，或将 config.yaml 中的 compression.enabled 设为 true。"

- pattern: "repeated compaction attempts did not restore healthy context"
  name: compression
  class: broken
  at_least: 3
  reason: {en: "Compression has stopped, because it no longer makes the conversation smaller", zh: "压缩已无法缩短对话，因此已停止"}
  remedy:
    en: "Send /new. If it comes back, switch off tools with `hermes tools`, or raise compression.threshold."
    zh: "请发送 /new。如果再次出现，请用 `hermes tools` 关闭一些工具，或调高 compression.threshold。"

- pattern: "Failed to generate context summary: {detail}. Further summary attempts"
  also:
    - "Context compression: no provider available for summary"
    - "No auxiliary LLM provider for compression"
    - "compression {}made no progress for"
    - "compression {}reached its total ceiling"
  name: summaries
  class: broken
  at_least: 3
  reason:
    en: "Long conversations cannot be summarised, so they lose their middle or keep growing"
    zh: "无法为长对话生成摘要，对话会丢失中间部分或不断变长"
  remedy:
    en: "Set a provider and a model that work under auxiliary.compression in config.yaml."
    zh: "请在 config.yaml 的 auxiliary.compression 下设置可用的服务商和模型。"

- pattern: "Summary generation failed"
  also:
    - "Compaction completed with a deterministic fallback summary"
    - "Compaction did not clear the threshold"
    - "Compaction rejected before commit"
    - "Compression skipped: compress_start"
    - "Compression skipped ({}): retrying in"
    - "Compression refused: compressed transcript would be larger"
    - "compression skipped: another path is compressing"
    - "compression made insufficient progress"
    - "compression recovery: "
    - "Falling back to main model '{}' for compression"
    - "recovered using the main model"
    - "auto-lowered session threshold"
    - "Session hygiene: still ~"
    - "Gateway hygiene compression for session "
    - "Reclaimed stale compression lock"
  class: by-design
  reason: {en: "A step of compression. It is reported if it keeps failing", zh: "压缩过程中的一步，反复失败时会另行报告"}

- pattern: "loaded anyway because it is the user's own file"
  also:
    - "skipping project-context discovery"
    - "Stored system prompt for session {}; rebuilding from scratch"
    - "returned image content for non-vision model"
  class: by-design
  reason: {en: "Hermes builds the prompt, and nothing of yours is lost", zh: "Hermes 照常构建提示词，你的内容没有丢失"}
