# Plugins, hooks and memory providers.

- pattern: "Failed to load plugin '{each}': No module named '{subject}'"
  also: ["Failed to load {} provider plugin {each}: No module named '{subject}'"]
  class: broken
  lasts: true
  reason: {en: "Plugins do not load, because the Python module {subject} is missing", zh: "缺少 Python 模块 {subject}，插件无法加载"}
  remedy:
    en: "Install its package in Hermes's Python, or switch them off with `hermes plugins disable`. Restart the gateway."
    zh: "请在 Hermes 的 Python 环境中安装对应的软件包，或用 `hermes plugins disable` 停用这些插件，然后重启网关。"

- pattern: "Failed to load plugin '{}': dictionary changed size during iteration"
  class: by-design
  reason: {en: "Two threads of Hermes met while it started. The next start loads the plugin", zh: "Hermes 启动时两个线程相互冲突，下次启动会加载该插件"}

- pattern: "Failed to load plugin '{subject}': {detail}"
  also:
    - "Failed to load user provider plugin {subject} in the plugin host: {detail}"
    - "Failed to load entry-point provider plugin '{subject}': {detail}"
    - "Failed to load {} provider plugin {subject}: {detail}"
    - "Plugin '{subject}' has no register() function"
    - "Agent Plugin '{subject}' disabled: {detail}"
    - "Failed to parse {}/plugins/{subject}/plugin.yaml: "
  class: broken
  lasts: true
  reason: {en: "The plugin {subject} does not load", zh: "插件 {subject} 无法加载"}
  remedy:
    en: "Run `hermes plugins update {subject}` or `hermes plugins disable {subject}`, and restart the gateway."
    zh: "请运行 `hermes plugins update {subject}` 或 `hermes plugins disable {subject}`，然后重启网关。"

- pattern: "Agent Plugin '{}' skill '{}' skipped"
  also:
    - "Agent Plugin '{}' MCP server '{}' skipped"
    - "Plugin {}: unknown kind '"
    - "Plugin '{}' registered unknown "
    - "Plugin {}: unknown capability "
    - "is newer than this Hermes supports ({}); loading anyway"
    - "Plugin {}: config_schema "
    - "Plugin '{}' declares provides_"
    - "which conflicts with a built-in command"
    - "shadows a built-in name; registration ignored"
    - "Plugin dependency cycle detected"
    - "Plugin catalog: "
    - "Toolset alias collision: "
  class: by-design
  reason: {en: "A slip of the plugin's author. Hermes loads the rest of it", zh: "这是插件作者的疏漏，Hermes 仍会加载其余部分"}

- pattern: "Plugin '{subject}' skipped: {detail}"
  class: broken
  lasts: true
  reason: {en: "The plugin {subject} is made for another release of Hermes", zh: "插件 {subject} 不适用于此版本的 Hermes"}
  remedy:
    en: "Update Hermes or the plugin, or run `hermes plugins disable {subject}`."
    zh: "请更新 Hermes 或该插件，或运行 `hermes plugins disable {subject}`。"

- pattern: "Plugin {subject} declares Python dependencies that are not installed: {detail}. For an enabled"
  class: broken
  lasts: true
  reason: {en: "The plugin {subject} lacks Python packages that it needs", zh: "插件 {subject} 缺少所需的 Python 软件包"}
  remedy: {en: "Run `hermes pm repair`, and restart the gateway.", zh: "请运行 `hermes pm repair`，然后重启网关。"}

- pattern: "Plugin host for {} died {} times in {}; not restarting it again"
  name: plugin-host
  class: broken
  lasts: true
  reason: {en: "The process that runs the plugins kept crashing, so they are off", zh: "运行插件的进程反复崩溃，插件已停止工作"}
  remedy:
    en: "Switch off the newest plugin with `hermes plugins disable`, and restart the gateway."
    zh: "请用 `hermes plugins disable` 停用最近安装的插件，然后重启网关。"

- pattern: "Hook '{subject}' callback {each} raised: {detail}"
  also: ["Middleware '{subject}' callback {each} raised: {detail}", "Hook '{subject}' callback {each} timed out after "]
  class: broken
  at_least: 3
  reason: {en: "A plugin's {subject} hook keeps failing", zh: "某个插件的 {subject} 钩子反复失败"}
  remedy:
    en: "Find the plugin with `hermes plugins list`, and update or disable it."
    zh: "请用 `hermes plugins list` 找到该插件，将其更新或停用。"

# A hook's command may hold a secret, so only its event is taken.
- pattern: "shell hook for {subject} ({}) not allowlisted"
  class: broken
  lasts: true
  reason: {en: "Your {subject} hook does not run, because it was never approved", zh: "你的 {subject} 钩子未经批准，不会运行"}
  remedy:
    en: "Start `hermes` in a terminal once and approve it, then restart the gateway."
    zh: "请在终端里启动一次 `hermes` 并批准它，然后重启网关。"

- pattern: "shell hook failed (event={subject} command="
  also: ["shell hook timed out after {} (event={subject} command=", "shell hook stdout was not valid JSON (event={subject})"]
  class: broken
  at_least: 3
  reason: {en: "Your {subject} hook keeps failing", zh: "你的 {subject} 钩子反复失败"}
  remedy:
    en: "Run `hermes hooks doctor`, and mend the script or take it out of hooks in config.yaml."
    zh: "请运行 `hermes hooks doctor`，修正脚本，或将其从 config.yaml 的 hooks 中移除。"

- pattern: "unknown hook event '{subject}' in hooks: config"
  also: ["hooks.{subject} must be a list of hook definitions"]
  class: broken
  lasts: true
  reason: {en: "Hermes ignores hooks.{subject} in config.yaml", zh: "Hermes 忽略了 config.yaml 中的 hooks.{subject}"}
  remedy: {en: "Correct the event's name, make its value a list, and restart the gateway.", zh: "请修正事件名称，确保其值是列表，然后重启网关。"}

- pattern: "[hooks] Error loading hook {subject}: {detail}"
  also: ["[hooks] Skipping {subject}: {detail}"]
  class: broken
  lasts: true
  reason: {en: "The gateway hook {subject} does not load", zh: "网关钩子 {subject} 无法加载"}
  remedy:
    en: "Mend its HOOK.yaml and handler.py, or remove its folder from hooks. Restart the gateway."
    zh: "请修正其 HOOK.yaml 和 handler.py，或从 hooks 目录中移除它，然后重启网关。"

- pattern: "Memory provider '{subject}' is selected but reports unavailable"
  also:
    - "Memory provider '{subject}' not found or not available"
    - "Memory provider '{subject}' is disabled via plugins.disabled"
    - "Memory provider '{subject}' loaded but no provider instance found"
    - "Failed to load memory provider '{subject}': {detail}"
  class: broken
  ended_by: ["Memory provider '{subject}' activated"]
  reason: {en: "The memory provider {subject} is chosen, but does not load", zh: "已选用记忆服务 {subject}，但它无法加载"}
  remedy:
    en: "Run `hermes memory setup`, or `hermes memory off` to keep only the built-in memory."
    zh: "请运行 `hermes memory setup`，或用 `hermes memory off` 只保留内置记忆。"

# Hermes says "activated" after a failed start too, so that is no ending here.
- pattern: "Memory provider '{subject}' initialize failed: {detail}"
  also:
    - "Memory provider '{subject}' sync_turn failed: {detail}"
    - "Memory provider '{subject}' handle_tool_call({}) failed: {detail}"
    - "Memory provider plugin init failed: {detail}"
    - "Honcho {}init failed: {detail}"
    - "Honcho async write retry failed, dropping batch"
    - "Failed to sync messages to Honcho: {detail}"
    - "Mem0 backend failed to initialize ({}): {detail}"
    - "Mem0 sync failed: {detail}"
    - "Hindsight retain failed: {detail}"
    - "Hindsight local mode disabled because its runtime could not be imported: {detail}"
    - "OpenViking sync_turn failed: {detail}"
    - "Supermemory initialization failed"
    - "Supermemory session ingest failed"
  name: memory-provider
  class: broken
  at_least: 5
  reason: {en: "The memory provider keeps failing, so conversations are not remembered", zh: "记忆服务反复出错，对话内容没有被记住"}
  remedy:
    en: "See `hermes memory status`, and set its key and address with `hermes memory setup`."
    zh: "请查看 `hermes memory status`，并用 `hermes memory setup` 设置密钥和地址。"

- pattern: "Context engine '{subject}' not found — falling back"
  also: ["Failed to load context engine '{subject}': {detail}"]
  class: broken
  reason: {en: "The context engine {subject} does not load, so the built-in one is used", zh: "上下文引擎 {subject} 无法加载，已改用内置引擎"}
  remedy:
    en: "Install its plugin, or set context.engine in config.yaml to compressor."
    zh: "请安装其插件，或将 config.yaml 中的 context.engine 设为 compressor。"

- pattern: "memory provider returned pre-wrapped context"
  also:
    - "Memory provider '{}' prefetch timed out"
    - "Memory manager is shutting down"
    - "Memory shutdown drain timed out"
    - "Honcho async write failed, retrying once"
    - "add_peers failed (non-fatal)"
    - "Honcho messages not chronologically ordered"
    - "RetainDB ingest failed (will retry)"
    - "OpenViking structured sync failed; falling back"
    - "Supermemory: Saving session via shutdown"
  class: by-design
  reason: {en: "The memory provider had a hiccup, and Hermes went on", zh: "记忆服务出现短暂问题，Hermes 已继续工作"}

- pattern: "treating as transient and keeping tool(s) available"
  also: ["skipped after previous timeout or while still running"]
  class: by-design
  reason: {en: "Hermes goes round a slow check or hook this once", zh: "Hermes 这一次绕过了缓慢的检查或钩子"}
