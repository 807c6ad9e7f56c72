no-skills = there is no SKILL.md in { $path }
too-many-builtin = more than { $most } builtin skills; shorten the list or raise max_builtin
skill-duplicate = Skill { $name } does not load: { $count } identical copies
skill-duplicates = These skills do not load, because each has identical copies
skill-conflict = Skill { $name } does not load: { $count } copies that differ
skill-shadowed = Skill { $name } is in several folders; Hermes loads { $path }
skill-differs = They differ in { $files }
skill-conflict-advice = Merge them, or rename one. See how they differ: { $command }
skill-can-go = { $spare } can go; { $kept } stays
skill-remove-by-hand = Remove it by hand: external, hub and linked folders are left alone.
skill-moves = { $path } goes to the backup; { $kept } is identical and stays.
left-conflict = Left { $name }: its copies differ, so only you can choose.
files-differ = { $from } and { $to } differ
skill-in-profiles = Skill { $name } is the same in the profiles { $profiles }
skills-in-profiles = These skills are the same in several profiles
skill-share-advice = One copy can serve all, in a shared folder that skills.external_dirs names.
skill-modified = Bundled skill { $name } has your edits, so updates skip it ({ $path })
skill-stranded = Bundled skill { $name } is unedited, but stranded at { $path }. Updates look for it at skills/{ $now }; move it there
skill-cache-only = Bundled skill { $name } is unedited, but a cache such as __pycache__ in { $path } makes Hermes before 0.21.5 skip its updates. The cache can be deleted
skill-stale-manifest = Bundled skill { $name } is unedited, but .bundled_manifest has another hash, so updates skip it. `hermes skills reset { $name }` mends that
skills-similar = These skills have nearly the same text: { $names }
skills-rewritten = The agent has written nearly the same skill { $count } times: { $names }
skill-merge-advice = Ask the agent to merge them into one.
skill-hidden = Skill { $name } is installed but cannot be used: { $why }
hidden-encoding = Hermes cannot decode its file
hidden-invalid-yaml = its frontmatter is not valid YAML, so Hermes misreads `platforms`
hidden-invalid-yaml-advice = put quotes around a value that has a colon in it.
hidden-platforms = `platforms` is "{ $platforms }", which names no system
hidden-platforms-advice = remove that line, or write `platforms: [linux, macos]`.
hidden-not-a-list = { $key } is not a list, so Hermes reads it letter by letter
hidden-breaks-index = { $key } is not a list, so Hermes fails to build the whole index
hidden-list-advice = write `{ $key }: [{ $value }]`.
hidden-no-toolset = it requires the toolset { $name }, which no tool belongs to
hidden-no-tool = it requires the tool { $name }, which does not exist
skill-command-taken = Skill { $name } has no slash command, since /{ $command } belongs to { $owner }. It still loads
skill-missing = Skill { $name } cannot load, so these cron jobs run without it: { $jobs }
missing-archived = The curator archived it. Bring it back: { $command }
missing-absent = It is not installed. Install it, or take it out of the job.
missing-disabled = Take it out of skills.disabled in config.yaml.
missing-unloadable = It has a second copy, is for another system, or is not UTF-8.
skills-idle = { $count } idle { $count ->
        [one] skill
       *[other] skills
    } can be archived, which saves { $bytes } per request: { $names }
skills-wanted = Archived, but wanted again: { $names }
skill-spared = Skill { $name } is never archived
not-archived = { $name } was not archived by skill-audit, which touches only its own entries in skills.disabled
categories-title = Skills index by category
skills-title = Skills that take unusually much of the index
column-index = index
column-body = body
column-uses = uses
column-last-use = last use
index-size = The index lists { $count } { $count ->
        [one] skill
       *[other] skills
    } in { $bytes }. At 500 skills it would be { $at500 }.
index-saving = Skills with no recorded use take { $bytes }: { $share } of a request of { $total }, in which tools take { $tools }.
index-saving-unmeasured = Skills with no recorded use take { $bytes }. Tools usually cost ten times that: { $command }
index-growth = It gained { $gained } in { $days } days; at that pace it is { $projected } in a year.
judged-for-hermes = These skills are judged as Hermes loads and lists them. Other agents have rules of their own.
