# yaml-language-server: $schema=../docs/policy.schema.json
#
# Every key of the policy, which lives in <home>/lean/policy.yaml. All are optional, and so is the file: copy only what
# you need. "Default" marks the values that hold without it; the others are examples.

lang: en                        # en or zh. Without it, the locale's

prompt:
  tolerance: {system_prompt: 15%, skills_index: 20%, tools: 15%}   # Default. Growth over the baseline
  ceiling: 120 KB               # Stops creep across baseline refreshes
  token_ceiling: 30K            # The same in tokens
  tool_ceiling: 8 KB            # For each tool
  may_contact: [mcp.example.com]   # Hosts that `prompt-size -- COMMAND` lets the command reach; "*" for all
  do_not_contact: [bank]        # MCP servers that measuring neither starts nor contacts
  time_limit: 100               # Default. Seconds for the agent to answer; its MCP servers get a quarter
  price:                        # Yours, for a million tokens. Without it, what Hermes has recorded
    input: 0.50
    cached: 0.05                # This and the next two are as `input` when left out
    cache_write: 0.60
    output: 2.00
    currency: USD
    models:                     # Those that cost otherwise
      small-model: {input: 0.10, cached: 0.01, cache_write: 0.10, output: 0.40}

# A chat platform's list = the source's list - exclusions + its extras. With this section, having less is drift too.
# `toolsets-sync --init` writes it from the lists as they stand.
toolsets:
  source: cli                   # Default
  exclude: [computer_use]       # Kept from every platform that follows the rule
  platforms:                    # cron, api_server and webhook follow the rule only when named here
    discord: {extra: [image_gen]}
    telegram: {exclude: [file]}

idle: {min_days: 35, min_sessions: 20}   # Default. The history needed before "idle" is more than a note

spend:
  growth: 100%                  # Default. How far a week may lie above a usual one
  floor: {tokens: 2M, money: 1} # Default. Less in a week is no news; tokens count where there is no price
  budget: {tokens: 300M, money: 40}   # For a calendar month

skills:
  tiers:                        # Archives idle skills. `tiers: {}` takes the defaults
    builtin: [github-auth]      # Always listed
    max_builtin: 8              # Default
    max_frequent: 10            # Default
    idle: 7d                    # Default. This long without a use demotes
    promote_uses: 3             # Default. This many uses within the window promote
    window: 7d                  # Default

logs:
  max_size: 20 MiB              # Default
  window: 7d                    # Default
  frequent: 20                  # Default. An unknown warning speaks from this many records in the window
  catalogue:                    # These come before the built-in entries
    - pattern: "Cache for job {} is cold"   # Text within the message. {} and <*> stand for anything
      class: by-design          # or broken, or unknown
      reason: It warms up by itself
    - pattern: "Sync to {subject} failed: {detail}"   # One finding for each {subject}; {detail} is quoted; each {each} is listed
      also: ["Cannot reach the sync server"]          # More patterns of this cause
      name: sync                # The subject, where the pattern takes none
      class: broken
      reason: {en: "{subject} is out of date", zh: "{subject} 未同步"}
      remedy: Log in again.
      at_least: 3               # Records before it speaks
      ended_by: ["Synced to {subject}."]
      lasts: false              # If true, it is logged at a start, and holds until the gateway starts without it
      switch: sync.enabled      # The key of config.yaml that `log-inspect --fix` sets to false
      # concerns: mcp-server, skill-copies, config, toolset-list or job-skill, to end it when the home is mended;
      # platform, database or disk, to join it to the finding about that

disk: {tolerance: 100%, min_growth: 256 MiB}   # Default. A heavy part speaks when it is past both

# A secret is {env: NAME}, from the home's .env or the environment, or {file: PATH}.
notify:
  mail:
    server: smtp.example.com
    port: 587                   # Default for starttls; 465 for tls
    security: starttls          # Default, unless the port is 465
    user: me@example.com        # Without it, the address in `from`
    password: {env: CHECKUP_MAIL_PASSWORD}
    from: me@example.com
    to: [me@example.com]
  webhook:
    url: {env: CHECKUP_WEBHOOK}
    headers: {Authorization: {file: /run/secrets/webhook}}
    body: {text: "{text}"}      # JSON; {title} and {text} are filled in
    expect: ok                  # The reply's text, or fields that it must have
    max_size: 2000              # Default. Bytes of one message
    feishu_secret: {env: CHECKUP_FEISHU_SECRET}      # Only for a Feishu bot with signatures on
    dingtalk_secret: {env: CHECKUP_DINGTALK_SECRET}  # Only for such a DingTalk robot
  heartbeat: {env: CHECKUP_HEARTBEAT}
  ca_file: /etc/my-ca.pem       # Trusted beside the usual authorities

accept:                         # `weekly-checkup accept` writes these
  - {rule: toolsets/idle, subject: playwright, reason: monthly invoices, until: 2027-06-01}
