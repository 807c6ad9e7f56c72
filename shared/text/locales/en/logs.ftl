log-size = { $file } has grown to { $bytes }
log-times = { $times } { $count ->
    [one] time
   *[other] times
}
log-times-until = { $times } { $count ->
    [one] time
   *[other] times
}, last on { $time }
log-recurs = It works now, but keeps coming back: { $often }
no-such-fix = the logs show no problem named { $name } that can be switched off. They have: { $names }
mcp-cause-unsure = It, or a server started with it, wrote: { $error }
log-overflow = (messages beyond the limit of templates)
log-beyond-limits = { $count } warnings and errors were counted and not examined: the logs have too many different ones. A shorter `--since` reads fewer
log-more-findings = { $count } more kinds of message are in: { $command }
log-noise = A warning or error keeps repeating in { $file }
log-noise-advice = Its cause is not known here. The lines before it in that file often tell it.
log-members = Affected: { $names }
log-new = A new warning or error in { $file }
log-new-batch = New warnings and errors in the logs
log-baseline = logs: { $count } unknown { $count ->
    [one] warning or error
   *[other] warnings and errors
}
log-filler = { $share } of its end is: { $template }
log-most-started = Started most often there: MCP server { $name } ({ $count })
log-partial = Only { $bytes } of { $file } were read
log-not-rotated = Nothing rotates it.
log-rotated-by-hermes = Hermes rotates it at logging.max_size_mb. Lower that in config.yaml.
log-rotated-part = It is an old part of a rotated log, and can be deleted.
log-trims = { $file } ({ $bytes }) is compressed into the backup, and emptied.
log-not-text = It is no plain text log of its own, so it is left to you.
log-trims-losing = { $file } is emptied. Its last { $kept } go to the backup; the { $lost } before them are lost.
empty-pattern = a pattern needs some text besides its holes
logs-by-count = Logs: { $records } records in { $groups } { $groups ->
    [one] group
   *[other] groups
}, by count
column-count = count
column-class = class
column-files = files
class-broken = broken
class-by-design = by design
class-unknown = unknown
disk-title = The home's heavy parts
disk-huge = { $name } takes { $bytes }
disk-growth = { $name } has grown from { $before } to { $bytes }
disk-files = { $name } has grown from { $before } files to { $files }
disk-baseline = disk: { $bytes }
prune-database = Set sessions.auto_prune: true in config.yaml; sessions.retention_days says what stays.
prune-snapshots = Updates take these (updates.pre_update_backup). Old ones can be deleted.
prune-backups = Lower updates.backup_keep in config.yaml.
prune-checkpoints = Lower checkpoints.max_total_size_mb or checkpoints.retention_days in config.yaml.
prune-cron-output = Lower cron.output_retention in config.yaml, and delete the folders of removed jobs.
prune-cache = No setting limits the caches. Old files in them can be deleted.
prune-own-backups = These are the backups of repairs. One with a trimmed log or a moved skill has the only copy, and stays until you delete it.
job-last-run = Last run: { $time }
job-overdue = Cron job { $name } was due on { $time }, and has not run
jobs-overdue = These cron jobs are overdue
jobs-unloadable = Hermes cannot load cron/jobs.json, so no job runs
jobs-waiting = Waiting: { $names }
scheduler-dead = The gateway runs, but its scheduler stopped on { $time }
too-many-logs = { $path } has more than { $most } logs in the window; the others were not read
log-packed = { $path } is compressed with something other than gzip; unpack it into a pipe
logs-problems = Warnings and errors, of { $records } log records in { $groups } groups
