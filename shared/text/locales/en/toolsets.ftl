config-unparsable = config.yaml cannot be parsed at line { $line }, column { $column }: { $reason }
config-fails-open = Hermes then ignores the file, and every platform gets all default tools, the terminal too.
config-mend-line = Mend { $path }:{ $line }:{ $column } in an editor. `hermes config set` would erase the file.
config-tab = config.yaml has a tab on line { $line }
config-tab-effect = The gateway's own parser rejects the file, so its platform settings are ignored.
config-tab-advice = Replace the tab with a space.
config-wrong-owner = config.yaml cannot be read by the home's owner (user { $owner })
drift-more = { $platform } has what { $source } lacks: { $names }
