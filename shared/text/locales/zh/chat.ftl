fix-in-words = 修复：{ $words }
keep-in-words = 忽略：{ $words }
fix-take = 从 { $platform } 移除这些工具
fix-take-others = 从 { $platform } 移除其余的工具
fix-drop = 移除 { $names }
fix-drop-idle = 移除从未调用过的工具
fix-defer = 把从未调用的工具放到工具搜索之后，需要时仍可使用
fix-undefer = 把它移出工具搜索，恢复直接提供
fix-job = 只给该任务留下 { $kept }
fix-job-none = 不再给该任务任何工具
fix-mend = 修正该列表
fix-copies = 留下一份，其余移入备份
fix-tiers = 按使用情况列出或归档技能
fix-trim = 把其中的内容移入备份
fix-switch-off = 将其关闭
fix-exception = 删除这条忽略记录
keep-exception = 以后不再提醒
keep-as-it-is = 以现状为准，再有变化时提醒

this-week = 本周：{ $amount }
this-week-and-last = 本周：{ $amount }；上周：{ $before }
monthly-short = 每月约消耗 { $amount }。
month-by-cause = 最近 30 天：{ $amount }
portion = { $share } { $label }：{ $amount }
portion-rest = 其他
nothing-spent = 最近 30 天没有请求记录。
hint = 建议：
reply-fix-or-keep = 回复 /lean fix { $fix } 修复，/lean keep { $keep } 忽略，/lean undo 撤销，/lean { $keep } 查看详情
reply-fix = 回复 /lean fix { $fix } 修复，/lean undo 撤销
reply-keep = 回复 /lean keep { $keep } 忽略，/lean { $keep } 查看详情
shell-fix = 按编号修复（把 fix 换成 keep 即为忽略）：{ $command }
shell-keep = 按编号忽略：{ $command }

problems-left = { $count ->
    [0] 已经没有问题了。
   *[other] 还剩 { $count } 个问题。
}
not-done = 未执行：{ $cause }
would-do = 尚未做任何更改。将会做的是：
undo-in-chat = 如需撤销：/lean undo
no-repair-to-undo = /lean 做过的更改都已撤销，没有可撤销的了
no-listing = 还没有显示过报告，因此没有编号。请先运行 weekly-checkup
no-such-item = 上一份报告共 { $count } 项，没有第 { $number } 项。未做任何更改
item-refused = 第 { $number } 项（{ $headline }）：{ $reason }
item-gone = 它已经解决，无需再处理
item-unseen = 它已不存在，或因以下原因无法看到：{ $cause }
item-changed = 它在那份报告之后发生了变化。请重新获取报告，并使用新的编号
item-is-gap = 这一项是未能完成的检查，只能排除其原因
item-has-no-fix = 它无法自动修复。{ $advice }
item-needs-typing = 这项修复必须在终端输入：{ $command }
item-not-keepable = 这个问题必须解决，不能忽略
keep-ends-others = 忽略它会连带隐藏以下问题，请先修复它们，或把它们一并忽略：{ $others }
accept-removed = 已从 { $path } 删除 { $rule } { $names } 的忽略记录
no-such-exception = 策略中没有 { $rule } { $names } 的忽略记录

lean-answers = 在 { $platform } 的聊天 { $chat } 中发送 /lean，即可查看报告并修复。
lean-needs-restart = 网关重启后才会加载 /lean：请在聊天中发送 /restart。
lean-not-added = 未能设置 /lean：{ $cause }
lean-switched-off = config.yaml 的 plugins.disabled 中列有 hermes-lean
lean-elsewhere = /lean 只在接收每周报告的聊天中应答。在终端请运行 weekly-checkup。
lean-failed = /lean 未能运行 weekly-checkup。请在终端运行：weekly-checkup install
lean-owner-unknown = 在群聊中，/lean 需要知道谁是主人。请在终端运行 `weekly-checkup install --owner ID`。你的 ID 是 { $user }。
lean-no-listing = 这个聊天里没有可供取编号的最新报告。请发送 /lean
lean-help = /lean：查看报告
    /lean 2：第 2 项的详情
    /lean fix 2 3 或 /lean 修复 2 3：修复这些项；加上 --diff 则只预览
    /lean keep 2 或 /lean 忽略 2：忽略这一项
    /lean undo 或 /lean 撤销：撤销上一次更改
    /lean cost 或 /lean 费用：本月的 token 花在了哪里
    编号在下一份报告之前一直有效。
command-not-for-chat = （请在终端运行 weekly-checkup 查看此命令）
lean-chat-moved = { $platform } 的主频道已从聊天 { $then } 变为 { $now }。报告会发到那里，而 /lean 在两处都不应答。如果那是你自己的聊天，请运行 install 并加上 --deliver { $platform }；否则请在你的聊天中发送 /sethome。
fix-at-shell = 修复：请在终端运行 { $command }
and-also = { $first }；同时{ $second }
open-again = 重新出现：{ $headline }
reply-for-all = 回复 /lean 查看全部未解决的问题
lean-not-understood = 无法理解这条命令，未做任何更改。
