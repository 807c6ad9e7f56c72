# mine
skills:
  disabled: [tea]
