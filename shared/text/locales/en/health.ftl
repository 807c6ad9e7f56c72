job-failing = Cron job { $name } fails
job-unreliable = Cron job { $name } often fails
job-script-failing = The script of cron job { $name } fails, although the job's status is ok
job-reports = Cron job { $name } reports a problem
job-failed-runs = { $failed } of its last { $runs } runs failed
job-failing-advice = Mend the cause, and try it with: { $run }. If it is no longer needed: { $pause }
jobs-failing = These cron jobs fail
job-undelivered = Cron job { $name } runs, but its message does not arrive
jobs-undelivered = These cron jobs run, but their messages do not arrive
job-undelivered-advice = Check that channel, or deliver to a second one too.
job-stopped = Cron job { $name } has stopped, and you did not pause it
jobs-stopped = These cron jobs have stopped, and you did not pause them
job-resume = Start it again, or create it anew if Hermes refuses: { $command }
trouble-model-changed = The default model has changed, and they are pinned to none
trouble-script-missing = Their scripts are not in scripts/
trouble-script-too-slow = Their scripts timed out
trouble-stalled = They stall until Hermes ends them
trouble-login-refused = The model's provider refuses the key or login
trouble-no-credit = The credit or quota is used up
trouble-rate-limited = The model's provider is over its limit
trouble-unreachable = The connection fails or times out
trouble-stale-weixin = The Weixin session is stale
cure-model-changed = Ask the agent to pin each such job to the new provider and model, or to the old ones.
cure-script-missing = Put the script back into the home's scripts/ folder, as a file and not a link.
cure-script-too-slow = Find what the script waits for, or raise cron.script_timeout_seconds in config.yaml.
cure-package-missing = Install what is missing where the gateway runs. In Docker, an update of the image removes what was installed outside the home.
cure-script-crashes = Run the script by hand as the gateway's user, and mend what it complains of.
cure-script-reports = The job is doing its work. See to what it reports.
cure-stalled = See what it waited for in cron/output, or raise HERMES_CRON_TIMEOUT in .env.
cure-blocked = Hermes takes some words of its prompt or skill for an injection. Reword them.
cure-login-refused = Renew the key in .env, or log in again with `hermes model`.
cure-no-credit = Add credit at the provider, or give the job another model.
cure-rate-limited = Spread the jobs over the hour, or set a fallback model with `hermes fallback`.
cure-unreachable = Check the network, and that the model's server is up at that hour.
cure-stale-weixin = Send the bot a message in Weixin. That renews the session, without which it may not write first.
cure-no-such-chat = The bot cannot write to that chat. Add it again, or send /sethome where the messages should go.
cure-no-channel = Set that platform up and send /sethome in it, or deliver to another.
volume-full = The home's volume is { $share } full: { $free } of { $total } are free
volume-no-inodes = The home's volume has room for only { $count } more files
volume-filling = The home's volume will be full in about { $days } { $days ->
    [one] day
   *[other] days
}: { $free } of { $total } are free
volume-pace = It has lost { $bytes } a day since { $day }
volume-filler = { $name }: { $bytes }
volume-not-ours = The home takes only { $bytes } of it. The rest lies elsewhere on that volume.
volume-advice = Delete what is not needed, or enlarge the volume. With no room, Hermes cannot save a message.
heap-name = { $name } ({ $count } alike)
heap-advice = Find what writes there. What is not needed can be deleted.
heap-copies-advice = Something keeps making these. Keep the newest, delete the others, and find what makes them.
inventory-baseline = inventory: { $jobs } jobs, { $skills } skills, { $servers } MCP servers, { $plugins } plugins
lost-jobs = { $count } of { $had } cron jobs are gone
lost-skills = { $count } of { $had } skills { $count ->
    [one] is
   *[other] are
} gone, and not archived
lost-sections = config.yaml has lost { $count } of its { $had } sections
lost-servers = { $count } of { $had } MCP servers { $count ->
    [one] is
   *[other] are
} gone from config.yaml
lost-file = { $name } has lost its text: { $now } are left of { $before }
lost-soul = Your SOUL.md is gone or empty, so Hermes uses its default text
lost-in-use = In use lately: { $names }
lost-copy = { $count ->
    [one] This copy has it
   *[other] This copy has { $count } of them
}: { $path }
lost-archive = This backup may have a copy: { $path }
lost-no-copy = The home has no copy. Look in your own backups.
lost-plugin = { $key } names { $name }, which Hermes cannot find
lost-plugin-link = plugins/{ $name } is a link that leads nowhere
lost-provider-effect = Hermes runs on without that memory.
lost-plugin-advice = Install it again, inside the home so that an update keeps it, or take it out of config.yaml.
skills-returned = Skills that you deleted have come back
skills-returned-advice = Something copies them in, such as a panel at each start. Add them to skills.disabled in config.yaml, which keeps them out of the prompt.
same-in-profiles = Any command here is for { $profile }. Check another profile by itself to get its own.
heap-new = { $name } has grown to { $bytes } since the baseline
disabled-skills-string = skills.disabled is a string and not a list, so its skills stay on
disabled-skills-string-advice = Write it in config.yaml as a list, without the quotes around it: [one, other]
lost-variables = .env has lost { $count } of its { $had } settings
lost-tool-key = Gone from .env since the baseline: { $names }
inventory-kept = inventory: not taken, since { $cause }
gateway-failed-to-start = The gateway could not start, so nothing is answered and no job runs
job-cut-off = Cron job { $name } is cut off, because the gateway ends during its runs
job-cut-off-advice = See whether a nightly restart falls into its hour, or whether it takes more memory than the container has.
volume-filler-files = { $name }: { $files } files
heap-core = Most of it is { $name }
