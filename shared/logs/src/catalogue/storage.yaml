# state.db, and the volume that holds it.

- pattern: "No space left on device"
  also: ["database or disk is full", "Disk quota exceeded"]
  name: disk
  class: broken
  concerns: disk
  reason: {en: "Hermes could not save something, because the volume was full", zh: "存储卷已满，Hermes 未能保存数据"}
  remedy:
    en: "Free some space, or raise the quota. `hermes sessions prune` removes old conversations."
    zh: "请腾出空间或提高配额。`hermes sessions prune` 可删除旧对话。"

# The search index is made from the messages, so its damage loses nothing.
- pattern: "state.db schema is malformed ({}) — attempting automatic repair"
  also:
    - "state.db write failed with an FTS-corruption error"
    - "state.db FTS indexes rebuilt in place"
    - "state.db FTS indexes remain corrupt"
    - "state.db schema repaired by "
    - "state.db repaired via "
    - "Session DB FTS index(es) after append corruption"
    - "Rebuilt stale state.db FTS indexes"
    - "Deferred {} FTS rebuild"
    - "Skipping Session DB FTS rebuild"
    - "FTS search hit a corruption error"
    - "Dropped orphan FTS5 shadow tables"
    - "duplicate session title(s)"
    - "Renamed duplicate user session title"
  class: by-design
  reason: {en: "Hermes repairs the database by itself, and logs it when that fails", zh: "Hermes 会自行修复数据库，失败时另有记录"}

# Other databases fail in the same words, so each pattern names this one.
- pattern: "Session DB {}database disk image is malformed"
  also:
    - "Session DB {}file is not a database"
    - "SQLite session store not available: {}malformed"
    - "SQLite session store not available: {}file is not a database"
    - "state.db schema repair could not recover"
    - "state.db FAILED integrity check"
    - "state.db at {} is structurally corrupt"
    - "reported structural corruption outside the FTS indexes"
    - "the database needs the full offline repair path"
  name: state.db
  class: broken
  concerns: database
  reason: {en: "state.db is damaged, so conversations may not be saved or found", zh: "state.db 已损坏，对话可能无法保存或查找"}
  remedy:
    en: "Stop the gateway and run `hermes sessions repair`. If that fails, restore state.db from a backup."
    zh: "请停止网关并运行 `hermes sessions repair`。如果失败，请从备份恢复 state.db。"

- pattern: "Session DB {}database is locked"
  also: ["state.db routing save failed: database is locked", "state.db write lock unavailable for "]
  name: database-lock
  class: broken
  at_least: 10
  reason:
    en: "Another process keeps state.db locked, so messages are saved late or not at all"
    zh: "另一个进程一直锁住 state.db，消息保存延迟或失败"
  remedy:
    en: "Close other programs that use this home, keep it off network shares, and restart the gateway."
    zh: "请关闭使用此目录的其他程序，不要把它放在网络共享上，然后重启网关。"

- pattern: "SQLite session store not available: {detail}"
  name: session-store
  class: broken
  lasts: true
  reason: {en: "The gateway could not open state.db, and runs without its history", zh: "网关未能打开 state.db，正在没有历史记录的情况下运行"}
  remedy:
    en: "See that Hermes's user can write state.db and its folder, and restart the gateway."
    zh: "请确认 Hermes 的用户可以写入 state.db 及其所在目录，然后重启网关。"

- pattern: "Session DB append_message failed: {detail}"
  also:
    - "Session DB creation failed (will retry next turn): {detail}"
    - "Session DB transcript append failed for {}: {detail}"
    - "Session DB transcript pending queue full"
    - "Session DB refused further writes on this handle"
  name: history
  class: broken
  at_least: 5
  reason: {en: "Hermes keeps failing to save conversations", zh: "Hermes 反复无法保存对话"}
  remedy:
    en: "See that Hermes's user can write state.db and its folder, and restart the gateway."
    zh: "请确认 Hermes 的用户可以写入 state.db 及其所在目录，然后重启网关。"

- pattern: "existing WAL-mode database is on a cross-VM filesystem"
  also: ["database.journal_mode=delete is configured but the on-disk database is already WAL"]
  name: journal_mode
  class: broken
  lasts: true
  reason: {en: "A database is in WAL mode, which is not safe or not wanted where it lies", zh: "数据库处于 WAL 模式，而这在其所在位置不安全或与配置不符"}
  remedy:
    en: "Set database.journal_mode to delete, stop Hermes, and run `hermes sessions set-journal-mode delete`."
    zh: "请将 database.journal_mode 设为 delete，停止 Hermes，再运行 `hermes sessions set-journal-mode delete`。"

- pattern: "SQLite FTS5 unavailable for "
  name: session-search
  class: broken
  lasts: true
  reason:
    en: "Old conversations cannot be searched, because this Python's SQLite lacks FTS5"
    zh: "此 Python 的 SQLite 不支持 FTS5，无法搜索旧对话"
  remedy: {en: "Use Hermes's own Docker image, or run `hermes update`.", zh: "请使用 Hermes 官方 Docker 镜像，或运行 `hermes update`。"}

- pattern: "state.db FTS repair has been blocked by the same holder(s)"
  also: ["state.db FTS repair remains blocked after", "FTS rebuild failed with a corruption-class error"]
  name: search-index
  class: broken
  reason: {en: "The index of old conversations cannot be rebuilt, so searches are slow", zh: "旧对话的索引无法重建，搜索会变慢"}
  remedy:
    en: "Stop every Hermes process, and run `hermes sessions repair`."
    zh: "请停止所有 Hermes 进程，然后运行 `hermes sessions repair`。"

- pattern: "WAL journal_mode unsupported on this filesystem"
  also:
    - "database directory is on a cross-VM filesystem"
    - "and has been switched to WAL"
    - "could not verify the on-disk journal mode"
    - "both WAL and DELETE journal_mode failed"
    - "CJK search stays on trigram/LIKE"
    - "fts5_cjk extension load failed"
  class: by-design
  reason: {en: "Hermes picks a way of storing that works on this volume", zh: "Hermes 会选用适合此存储卷的存储方式"}

- pattern: "WAL checkpoint (PASSIVE) failed"
  also:
    - "state.db VACUUM failed"
    - "FTS optimize {}failed"
    - "FTS incremental merge failed after commit"
    - "prompt dedupe paused after contention"
    - "was closed while a {} was still in flight"
    - "live SessionDB handles on "
    - "Session turn lease refresh hit a SQLite lock"
    - "falling back to full index rewrite"
  class: by-design
  reason: {en: "Upkeep of the database is put off, and no message is lost", zh: "数据库维护被推迟，消息没有丢失"}
