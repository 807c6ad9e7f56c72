# The scheduler and the kanban dispatcher.

- pattern: "Cron tick error: {detail}"
  also: ["Cron tick error for profile at {}: {detail}", "Cron tick could not acquire tick lock: {detail}"]
  name: scheduler
  class: broken
  at_least: 10
  reason: {en: "The scheduler keeps failing, so jobs may not run", zh: "调度器反复出错，定时任务可能没有运行"}
  remedy:
    en: "See that Hermes's user owns the cron folder and that `hermes cron list` works. Restart the gateway."
    zh: "请确认 cron 目录属于 Hermes 的用户，且 `hermes cron list` 能正常运行，然后重启网关。"

- pattern: "Cron store {} is unwritable ({detail}); "
  name: cron-store
  class: broken
  ended_by: ["Cron store {} is writable again"]
  reason: {en: "Jobs are skipped, because Hermes cannot write to the cron folder", zh: "Hermes 无法写入 cron 目录，定时任务被跳过"}
  remedy:
    en: "Free some space, or give the folder back to Hermes's user with chown."
    zh: "请腾出磁盘空间，或用 chown 将该目录归还给 Hermes 的用户。"

- pattern: "'croniter' is not installed"
  name: croniter
  class: broken
  reason:
    en: "Jobs with a cron expression cannot be scheduled, because croniter is missing"
    zh: "缺少 croniter，使用 cron 表达式的任务无法排期"
  remedy:
    en: "Pull Hermes's image again, or install croniter in its Python. Restart the gateway."
    zh: "请重新拉取 Hermes 镜像，或在其 Python 环境中安装 croniter，然后重启网关。"

- pattern: "Skipping malformed cron job '{subject}' during due scan"
  class: broken
  reason: {en: "The job {subject} never runs, because its record is damaged", zh: "任务 {subject} 的记录已损坏，不会运行"}
  remedy: {en: "Remove it with `hermes cron remove`, and create it again.", zh: "请用 `hermes cron remove` 删除后重新创建。"}

- pattern: "Job '{subject}': configured workdir {} no longer exists"
  class: broken
  reason: {en: "The job {subject} runs without its folder, which is gone", zh: "任务 {subject} 的工作目录已不存在，任务仍在没有它的情况下运行"}
  remedy:
    en: "Mount the folder again, or set another with `hermes cron edit {subject} --workdir PATH`."
    zh: "请重新挂载该目录，或用 `hermes cron edit {subject} --workdir PATH` 另设一个。"

- pattern: "kanban dispatcher stuck: ready queue non-empty"
  name: kanban
  class: broken
  at_least: 3
  reason: {en: "Kanban tasks are ready, but no worker starts", zh: "看板任务已就绪，但没有执行者启动"}
  remedy:
    en: "See `hermes kanban list --status ready`, and assign each task to a profile that works."
    zh: "请查看 `hermes kanban list --status ready`，将各任务指派给可用的配置档。"

- pattern: "kanban dispatcher: board {subject} database {} is not a valid SQLite database"
  class: broken
  reason: {en: "The kanban board {subject} is damaged, and its tasks do not run", zh: "看板 {subject} 已损坏，其任务不会运行"}
  remedy:
    en: "Restore its kanban.db from a backup, or move it away and run `hermes kanban init`."
    zh: "请从备份恢复其 kanban.db，或将其移走后运行 `hermes kanban init`。"

- pattern: "Job '{}': "
  also:
    - "Job '{}' (ID: {}): "
    - "Job '{}' idle for "
    - "Job '{}' not dispatched"
    - "Job '{}' reached the iteration limit"
    - "Job '{}' ({}) could not compute next_run_at"
    - "Error processing job "
    - "Cron job future failed"
    - "assembled prompt blocked by injection scanner"
    - "Invalid cron delivery target"
  class: by-design
  reason: {en: "How a run went is told by the job's own record", zh: "任务的运行结果以其自身的记录为准"}

- pattern: "Auto-repaired jobs.json"
  also:
    - "interrupted cron execution(s)"
    - "cron execution(s) whose owner process died"
    - "cron.inflight.forced_release"
    - "cron.persisted_error.recovered"
    - "cron.timezone_migration.catch_up"
    - "Misfire catch-up: job "
    - "was already completed by execution"
    - "restoring it as the due"
    - "cron job(s) present on disk but missing from the in-memory save"
    - "mark_job_run: job_id "
    - "died without a stop request; restarting"
    - "left queued for the next gateway"
    - "Cron tick yielded: "
  class: by-design
  reason: {en: "The scheduler catches up, or puts its records right", zh: "调度器在补跑任务或修正记录"}

- pattern: "; using built-in ticker"
  also:
    - "waiting for the cron jobs lock"
    - "jobs.json cross-process lock unavailable"
    - "kanban dispatcher: advisory lock unavailable"
    - "Rejecting one-shot cron job "
  class: by-design
  reason: {en: "The scheduler goes on in a simpler way, or told the model what it refused", zh: "调度器改用更简单的方式继续，或已将拒绝的原因告知模型"}
