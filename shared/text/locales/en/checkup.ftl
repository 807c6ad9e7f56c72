could-not-finish = Could not finish: { $check }
title-news = Hermes checkup: { $count } new or worse { $count ->
    [one] problem
   *[other] problems
}
still-open = Still open: { $names }
full-report = Full report, which you can hand to the agent: { $path }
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
uninstalled = The checkup is no longer scheduled. Its policy, baseline and history stay in { $path }
ask-target = Where should reports go? Type platform:chat_id, or local to tell nobody:
no-target = nobody would be told. Send /sethome in a chat, pass --deliver platform:chat_id, or name a channel under `notify` in the policy. `--deliver local` only keeps the reports
target-not-in-use = "{ $platform }" is not a chat platform in use. There are: { $names }
no-home-channel = { $platform } has no home channel. Send /sethome there, or pass --deliver { $platform }:CHAT_ID
hermes-refused = Hermes did not make the change. It said: { $said }
crontab-unchanged = crontab did not take the change
timer-not-started = { $path } is written, but systemd did not start it
