could-not-finish = Could not finish: { $check }
title-news = Hermes checkup: { $count } new or worse { $count ->
    [one] problem
   *[other] problems
}
still-open = Still open: { $names }
full-report = Full report: { $path }
full-picture = The full picture
notes-title = Notes ({ $count })
trends-title = Trends
trend-disk = disk
trend-problems = problems
treemaps-title = Where each request's bytes go
tile-prompt = system prompt
tile-used = tools
tile-idle = idle tools
accept-reason = known
accept-recorded = Accepted { $rule } for { $names }, in { $path }
accept-past = that day has passed
cannot-accept = { $rule } is not a rule that can be accepted
program-timeout = { $program } did not end within { $seconds } s
variable-unset = { $name } is set neither in .env nor in the environment
bad-address = "{ $address }" is not a mail address
bad-url = the URL or a header is not valid
bad-reply = the server answered with status { $status }: { $reply }
tried-again = { $cause }. The next run tries again
no-channel = there is no channel: name one under `notify` in the policy, or install with --deliver
sample = This is a sample. Nothing is wrong
sample-sent = Sent a sample: { $name }
scheduled-with = Scheduled with { $via }: { $schedule }, delivered to { $deliver }
next-runs = Next runs: { $times }
needs-gateway = Hermes runs its jobs only while the gateway runs, and it does not run now.
needs-linger = To have it run while you are logged out: loginctl enable-linger
not-scheduled = The checkup is not scheduled
never-ran = No scheduled run yet.
last-ran = Last run: { $time }, with { $count } { $count ->
    [one] problem
   *[other] problems
}
job-gone = The checkup's job is gone or paused
uninstalled = The checkup is no longer scheduled, and /lean is removed. All else stays in { $path }
ask-target = Where should reports go? Type platform:chat_id, or local to tell nobody:
no-target = nobody would be told. Send /sethome in a chat, pass --deliver platform:chat_id, or name a channel under `notify` in the policy. `--deliver local` only keeps the reports
target-not-in-use = "{ $platform }" is not a chat platform in use. There are: { $names }
no-home-channel = { $platform } has no home channel. Send /sethome there, or pass --deliver { $platform }:CHAT_ID
hermes-refused = Hermes did not make the change. It said: { $said }
crontab-unchanged = crontab did not take the change
timer-not-started = { $path } is written, but systemd did not start it

disconnected = { $platform } is set up, but the gateway is not connected to it
disconnected-since = Since { $time }
disconnected-no-adapter = The gateway has no adapter for it: its package or plugin is missing, or it was set up after the start.
disconnected-taken = Its token or port is in use twice. Stop the other gateway, container or profile, or give each its own.
disconnected-trying = The gateway keeps trying. If this lasts, check the network, the proxy and the token.
disconnected-given-up = The gateway has stopped trying. Mend the cause first.
restarts = The gateway has started { $count } times since { $since }
restarts-last = Last start: { $time }
restarts-stopped = Something tells it to stop each time. Look for a second supervisor: a leftover script, a cron line, a watchdog or another container.
restarts-crashed = It ends without being told to. Look at the end of logs/errors.log, and at whether the system kills it for memory.
database-corrupt = state.db is damaged, so conversations may not be saved
database-repair = Stop the gateway, and keep a copy of the file. Then try: { $command }
database-restore = If that fails, restore it from state-snapshots or backups, or save what is left with sqlite3's .recover.
locked-out = The gateway's user ({ $user }) cannot read or write { $names }
locked-out-cause = They belong to another user, as after a panel or `docker exec` ran as root. The fix needs root.
deny-list-unread = Hermes does not read { $place }, so this stays on: { $names }
deny-list-advice = List the toolsets under agent.disabled_toolsets in config.yaml, and remove that entry.
link-loop = The link { $name } leads back to a folder above it, so { $count } { $count ->
    [one] skill is
   *[other] skills are
} listed many times
link-loop-advice = Remove the link: { $command }
mail-silent = { $server } did not answer within { $seconds } s
mail-silent-before-tls = { $server } took the connection and did not answer within { $seconds } s. If its port expects TLS from the start, as 465 does, set `security: tls` under notify.mail
mail-login-refused = { $said }. Gmail, QQ, 163 and 126 want an app password, not the account's own
trend-request = a request on { $platform }
