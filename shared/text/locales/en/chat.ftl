fix-in-words = Fix: { $words }
keep-in-words = Keep: { $words }
fix-take = take these from { $platform }
fix-take-others = take the others from { $platform }
fix-drop = remove { $names }
fix-drop-idle = remove what was never called
fix-defer = put the tools that were never called behind tool search, where they stay in reach
fix-undefer = take it out of tool search again
fix-job = give the job only { $kept }
fix-job-none = give the job no tools
fix-mend = mend the list
fix-copies = keep one copy, and move the rest to the backup
fix-tiers = list and archive skills by their use
fix-trim = move its content to the backup
fix-switch-off = switch it off
fix-exception = remove the exception
keep-exception = stop reporting it
keep-as-it-is = take it as it is now, and tell of further change

this-week = This week: { $amount }
this-week-and-last = This week: { $amount }. Last week: { $before }
monthly-short = Costs about { $amount } a month.
month-by-cause = The last 30 days: { $amount }
portion = { $share } { $label }: { $amount }
portion-rest = all others
nothing-spent = No request is on record for the last 30 days.
hint = Hint:
reply-fix-or-keep = Reply /lean fix { $fix }, /lean keep { $keep }, or /lean undo. For details: /lean { $keep }
reply-fix = Reply /lean fix { $fix }, or /lean undo
reply-keep = To hear no more of one, reply /lean keep { $keep }. For details: /lean { $keep }
shell-fix = To fix by number, or with keep to accept: { $command }
shell-keep = To accept by number: { $command }

problems-left = { $count ->
    [0] No problem is left.
    [one] 1 problem is left.
   *[other] { $count } problems are left.
}
not-done = Not done: { $cause }
would-do = Nothing has changed yet. This is what would:
undo-in-chat = To take it back: /lean undo
no-repair-to-undo = nothing that /lean has changed is left to undo
no-listing = no report has been shown yet, so there are no numbers. Run weekly-checkup first
no-such-item = the last report has no item { $number }; it has { $count }. Nothing was changed
item-refused = { $number } ({ $headline }): { $reason }
item-gone = it is gone already, so there is nothing to do
item-unseen = it is gone, or hidden by this: { $cause }
item-changed = it has changed since that report. Get a new one, and use its numbers
item-is-gap = it could not be checked, and only its cause can be mended
item-has-no-fix = there is no automatic fix for it. { $advice }
item-needs-typing = this fix has to be typed at a shell: { $command }
item-not-keepable = it is nothing to live with, and cannot be kept
keep-ends-others = keeping it would also hide these, so fix them first or keep them along with it: { $others }
accept-removed = Removed the exception for { $rule } { $names } from { $path }
no-such-exception = the policy has no exception for { $rule } { $names }

lean-answers = In the { $platform } chat { $chat }, /lean shows the report and repairs.
lean-needs-restart = The gateway must restart to load /lean: send /restart in the chat.
lean-not-added = /lean was not set up: { $cause }
lean-switched-off = plugins.disabled in config.yaml names hermes-lean
lean-elsewhere = /lean answers only in the chat that gets the weekly report. At a shell, run weekly-checkup.
lean-failed = /lean could not run weekly-checkup. At a shell, run: weekly-checkup install
lean-owner-unknown = In a group, /lean must know who the owner is. At a shell, run `weekly-checkup install --owner ID`. Your id is { $user }.
lean-no-listing = this chat has no current report to take the numbers from. Send /lean
lean-help = /lean: the report
    /lean 2: all about item 2
    /lean fix 2 3: repair these items. With --diff, only show how
    /lean keep 2: accept it as it is
    /lean undo: take the last change back
    /lean cost: where the month's tokens went
    The numbers hold until the next report.
command-not-for-chat = (run weekly-checkup at a shell to see this command)
lean-chat-moved = The home channel of { $platform } is now the chat { $now }, and was { $then }. The report goes there, and /lean answers in neither. If that chat is yours, run install with --deliver { $platform }; if not, send /sethome in your own.
fix-at-shell = Fix: at a shell, run { $command }
and-also = { $first }; also { $second }
open-again = Open again: { $headline }
reply-for-all = To see all that is open, reply /lean
lean-not-understood = That was not understood, and nothing was changed.
