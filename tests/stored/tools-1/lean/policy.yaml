lang: en
skills: {tiers: {}}
accept:
  - {rule: cron/failing, subject: old, reason: known, until: 2099-01-01}
