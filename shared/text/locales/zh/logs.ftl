log-size = { $file } 已增长到 { $bytes }
log-times = { $count ->
    [one] 仅
   *[other] 共
} { $times } 次
log-times-until = { $count ->
    [one] 仅
   *[other] 共
} { $times } 次，最近一次在 { $time }
log-recurs = 目前正常，但反复出现：{ $often }
no-such-fix = 日志中没有名为 { $name } 且可关闭的问题。现有：{ $names }
mcp-cause-unsure = 它或与它同时启动的服务器输出了：{ $error }
log-overflow = （超出模板数量上限的消息）
log-beyond-limits = 有 { $count } 条警告和错误只计了数、未作检查：日志中不同的消息太多。缩短 `--since` 可以少读一些
log-more-findings = 另有 { $count } 种消息，见：{ $command }
log-noise = { $file } 中有一条警告或错误反复出现
log-noise-advice = 其原因尚不清楚。该文件中它前面的几行通常会给出线索。
log-members = 受影响：{ $names }
log-new = { $file } 中出现了新的警告或错误
log-new-batch = 日志中出现了新的警告和错误
log-baseline = 日志：{ $count } 种未知的警告或错误
log-filler = 其末尾的 { $share } 是：{ $template }
log-most-started = 其中启动最频繁的是 MCP 服务器 { $name }（{ $count } 次）
log-partial = { $file } 只读取了 { $bytes }
log-not-rotated = 没有任何程序轮转它。
log-rotated-by-hermes = Hermes 会在达到 logging.max_size_mb 时轮转它。可在 config.yaml 中调低该值。
log-rotated-part = 这是已轮转日志的旧文件，可以删除。
log-trims = { $file }（{ $bytes }）：压缩到备份中并清空。
log-not-text = 它不是独立的纯文本日志，因此需由你自行处理。
log-trims-losing = { $file }：清空，最后 { $kept } 存入备份，之前的 { $lost } 丢弃。
empty-pattern = 模式中除占位符外还需要有文字
logs-by-count = 日志：{ $records } 条记录，{ $groups } 组，按次数排列
column-count = 次数
column-class = 类别
column-files = 文件数
class-broken = 故障
class-by-design = 正常
class-unknown = 未知
disk-title = 主目录中占空间的部分
disk-huge = { $name } 占用 { $bytes }
disk-growth = { $name } 已从 { $before } 增长到 { $bytes }
disk-files = { $name } 的文件数已从 { $before } 增长到 { $files }
disk-baseline = 磁盘：{ $bytes }
prune-database = 在 config.yaml 中设置 sessions.auto_prune: true；保留多久由 sessions.retention_days 决定。
prune-snapshots = 这些快照由更新生成（updates.pre_update_backup）。旧的可以删除。
prune-backups = 在 config.yaml 中调低 updates.backup_keep。
prune-checkpoints = 在 config.yaml 中调低 checkpoints.max_total_size_mb 或 checkpoints.retention_days。
prune-cron-output = 在 config.yaml 中调低 cron.output_retention，并删除已移除任务的目录。
prune-cache = 没有限制缓存大小的设置。其中的旧文件可以删除。
prune-own-backups = 这些是修复时生成的备份。含有已截断日志或已移走技能的备份是唯一副本，会一直保留，直到你将其删除。
job-last-run = 上次运行：{ $time }
job-overdue = 定时任务 { $name } 应在 { $time } 运行，但未运行
jobs-overdue = 这些定时任务已逾期
jobs-unloadable = Hermes 无法加载 cron/jobs.json，所有任务都不会运行
jobs-waiting = 等待中：{ $names }
scheduler-dead = 网关仍在运行，但调度器已于 { $time } 停止
too-many-logs = { $path } 在时间窗口内的日志超过 { $most } 个，其余未读取
log-packed = { $path } 使用了 gzip 以外的压缩格式；请解压后通过管道传入
logs-problems = 警告和错误（日志共 { $records } 条，分为 { $groups } 组）
