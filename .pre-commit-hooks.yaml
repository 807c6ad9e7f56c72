# As `python`, pre-commit builds the wheel, which keeps to Cargo.lock. As `rust` it would take the newest of each crate.
- id: toolsets-sync
  name: toolsets-sync
  description: Checks a Hermes config for damage, drift and exposure, from the files alone
  entry: toolsets-sync --agent none --gate
  args: [--home, .]
  language: python
  files: (config|policy)\.yaml$
  pass_filenames: false
- id: skill-audit
  name: skill-audit
  description: Finds skills that are duplicated or cannot load
  entry: skill-audit --gate
  args: [skills]
  language: python
  files: SKILL\.md$
  pass_filenames: false
- id: prompt-size
  name: prompt-size
  description: Fails when the agent's request grows past its baseline
  entry: prompt-size --gate
  language: python
  always_run: true
  pass_filenames: false
