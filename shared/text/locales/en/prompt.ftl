no-baseline = There is no baseline, so growth cannot be seen
other-source = the baseline comes from { $before } and today's figures from { $now }, so they cannot be compared: { $cause }
growth = { $platform } sends { $total } per request, up { $gain }
overshoot = { $bytes } B over the tolerance
new-platform = { $platform } is new since the baseline, and sends { $total } per request
new-part = New: { $name } (+{ $gain })
new-toolset = New: { $name } ({ $count } tools, +{ $gain })
new-skills = New or longer in the skills index (+{ $gain }): { $names }
larger-part = Larger: { $name } (+{ $gain })
version-change = { $agent } went from { $before } to { $now }
shrunk = Smaller than the baseline, which leaves room to grow back unseen: { $platforms }
ceiling = { $platform } sends { $total } per request, { $over } B over the ceiling of { $ceiling }
context-share = { $platform } fills about { $share } of the model's { $tokens } tokens before the first word
heaviest = System prompt { $prompt }; heaviest tools: { $parts }
see-parts = See all parts: { $command }
lost-tool = { $name } no longer offers { $tools }
lost-tool-why = The config still asks for it on { $platforms }. A key, package or program may have gone.
fallback = The agent could not be asked, so the figures are those that state.db recorded
never-recorded = { $platform } is not measured: state.db has no request from it
unmeasured-down = MCP server { $name } is not measured: it did not answer
unmeasured-oauth = MCP server { $name } is not measured: connecting could refresh its OAuth token
unmeasured-policy = MCP server { $name } is not measured: the policy says not to contact it
unmeasured-new = { $message }. It is new since the baseline. To accept that: { $command }
unmeasured-returned = MCP server { $name } answers now. The baseline has no size for it, so it is left out of the comparison
unmeasured-list = Not measured: { $names }
context-file = { $path } adds { $bytes } to every chat request
context-file-advice = Point terminal.cwd in config.yaml at another folder, or shorten the file.
memory-title = Memory against its caps, in characters
memory-full = { $file } is nearly full: { $characters } of { $cap } characters
memory-refused = The agent's last { $count ->
    [one] write was
   *[other] writes were
} refused ({ $count })
memory-advice = Ask the agent to tidy its memory, or raise memory.{ $setting } in config.yaml.
platforms-title = Sent with every request, from { $source }
parts-title = What { $platform } sends
tools-title = Heaviest tools on { $platform }, in bytes
column-prompt = prompt
column-tools = tools
column-window = window
window-estimate = window: the share of the model's { $tokens } tokens, estimated at 4 bytes each
deferred-tools = { $count } more { $count ->
    [one] tool is
   *[other] tools are
} behind tool search
part-skills-index = skills index
part-memory = memory notes
part-user-profile = user profile
part-instructions = instructions
part-section = section "{ $title }"
saving-title = Measured per request:
saves-nothing = Measured: the requests keep their size.
saves = { $platform }: { $from } B → { $to } B, saves { $bytes } B ({ $share })
costs = { $platform }: { $from } B → { $to } B, costs { $bytes } B more ({ $share })
gains = { $platform } would gain { $tools }
since-lowest = Counted from the lowest point since the baseline
