config-unparsable = config.yaml cannot be parsed at line { $line }, column { $column }: { $reason }
config-fails-open = Hermes then ignores the file, and every platform gets all default tools, the terminal too.
config-mend-line = Mend { $path }:{ $line }:{ $column } in an editor. `hermes config set` would erase the file.
config-ignored = Hermes's own loader rejects config.yaml
config-ignored-advice = `{ $command }` prints its reason. Mend the file in an editor.
config-tab = config.yaml has a tab on line { $line }
config-tab-effect = The gateway's own parser rejects the file, so its platform settings are ignored.
config-tab-advice = Replace the tab with a space.
config-wrong-owner = config.yaml cannot be read by the home's owner (user { $owner })
drift-more = { $platform } has what { $source } lacks: { $names }
duplicate-key = config.yaml sets { $key } twice, on lines { $first } and { $second }
duplicate-key-advice = Hermes ignores the one on line { $first }; later releases reject the file. Merge the two.
duplicate-key-rejected = This Hermes then rejects the whole file, and runs on an earlier copy or on its defaults. Merge the two.
unknown-platform = There is no platform { $name }, so Hermes ignores its entry in { $section } (line { $line })
remove-entry = Correct or remove the entry.
not-a-map = { $key } (line { $line }) is not a map of names, so Hermes fails when it reads it
not-a-map-advice = Below the key, write one indented `name: value` for each entry.
not-a-list = { $key } (line { $line }) is not a YAML list
not-a-list-default = Hermes ignores it, and gives { $platform } the full default set of tools.
not-a-list-disabled = Hermes ignores it, and disables nothing.
not-a-list-advice = Write it as `{ $name }: [one, two]`, without quotes around the brackets.
empty-list = { $key } (line { $line }) is empty, which means no built-in tools. Without the key it would get the default set
bad-entry = { $key } has an entry that is not one name (line { $line }), which Hermes ignores
bad-entry-advice = Give each name its own entry.
unknown-toolset = Hermes knows no toolset { $name }, and ignores it in { $key } (line { $line })
no-tools-left = That leaves { $platform } with no built-in tools.
retired = This toolset is retired, and can go.
top-level-toolsets = The top-level `toolsets` key (line { $line }) does not select tools
top-level-advice = To limit a platform, list them under platform_toolsets.cli or another platform: { $names }
mend-needs-grant = Left { $key }: mending it adds tools, which needs --grant.
damaged-source = no list was changed, because the { $source } list is damaged: { $damage }
drift-beyond-policy = { $platform } has more than the policy allows: { $names }
drift-less = { $platform } lacks what { $source } has: { $names }
drift-no-list = It has no list of its own, so it gets Hermes's default set.
drift-used = Used there lately, and so not part of a fix: { $names }
left-missing = Left { $platform } without { $names }: adding tools needs --grant.
left-used = Left { $names } on { $platform }: used there lately, so only --drop removes them.
cannot-drop = there is no toolset or MCP server { $name }. { $hint }
kanban-is-global = this Hermes has no switch for kanban per platform; leave out --platform
platform-not-in-use = { $platform } is not a platform in use
exposed = The webhook takes text from outsiders, and is offered { $names }
exposed-tools = Among the tools: { $tools }
exposed-keep = To keep one, name it in platform_toolsets.webhook.
exposed-job = Cron job { $name } is limited to { $own }, but also gets the MCP servers { $servers }
exposed-job-advice = Ask the agent to add no_mcp to the enabled_toolsets of job { $name }.
idle = { $name } costs { $bytes } per request, and was never used ({ $count } { $count ->
    [one] tool
   *[other] tools
})
idle-tools = { $name } has { $count } { $count ->
    [one] tool that was
   *[other] tools that were
} never used, at { $bytes } per request
idle-tools-entry = { $count } of { $name }'s tools { $bytes }
idle-history = History: { $conversations } { $conversations ->
    [one] conversation
   *[other] conversations
} in { $days } { $days ->
    [one] day
   *[other] days
}
idle-unsure = Too new, too small or too little history to call it idle.
idle-batch = Tools unused in { $days } { $days ->
    [one] day
   *[other] days
} cost up to { $total } per request
idle-batch-note = Unused in { $days } { $days ->
    [one] day
   *[other] days
}, but accepted or too early to judge: { $total } per request
lists-title = Toolsets and MCP servers by platform
column-calls = calls
live-no-gateway = No gateway is running; the next start has the change.
live-next-message = The running gateway has the change from its next message.
live-new-conversation = The running gateway has the change in new conversations; send /new.
live-reload-mcp = The running gateway still has the old MCP tools; send /reload-mcp in a chat, then /new.
live-restart = The running gateway keeps its old skills index until it restarts; send /restart in a chat.
restart-advice = Send /restart in a chat, restart the container, or: { $command }
start-advice = Restart the container, or: { $command }
gateway-stopped = The gateway is stopped, so no chat is answered and no cron job runs
gateway-died = The gateway has died
gateway-last-seen = Last heartbeat: { $time }
gateway-old = The gateway runs old code: it started { $started }, and Hermes was updated { $changed }
not-live = The running gateway does not have the change of { $time } yet
servers-are = The MCP servers are: { $names }
config-emptied = config.yaml is empty or gone, so Hermes has no model and offers every default tool
config-emptied-advice = Restore it. Earlier copies may be in lean/backups and backups/config.
depends-on-release = That depends on the release of Hermes, which is not known for certain.
left-depends-on-release = Left { $what }: the right edit depends on the release of Hermes. Name the installed one with --agent.
edit-depends-on-release = nothing was changed, because how to edit { $what } depends on the release of Hermes. Name the installed one with --agent
release-inferred = By the rules of Hermes { $release }, which fits _config_version
release-unknown = The release of Hermes is unknown. Shown by the rules of { $release }
mend-first = nothing was changed, because { $key } must be mended first
leaves-no-tool = This leaves { $platform } with no tool at all.
fix-leaves-no-tool = The fix leaves { $platform } with no tool at all.
init-damaged = the lists were not recorded, because one is damaged: { $damage }
