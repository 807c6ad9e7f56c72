# The sample's log does not age.
logs: {window: 36500d}
