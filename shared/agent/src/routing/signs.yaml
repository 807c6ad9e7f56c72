# Signs of what kind of work a message asks for. An English sign matches whole words, or with `*`
# their start. A Chinese one matches anywhere.

# A message is small talk only if it has nothing but these.
small_talk: [
  a lot, afternoon, again, all, alright, appreciate it, are you, awesome, bro, buddy, bye*, cheers,
  cool, cya, day, evening, everyone, fair enough, fine, for now, for the help, for your help, friend,
  gm, gn, going, good, goodbye, goodnight, got it, great, haha*, happy, have a, hehe*, hello*, hey*,
  hi, hii*, hiya, "how's it", how, hows it, howdy, later, lmao, lol*, makes sense, many, mate, morning,
  never mind, nice, night, np, nvm, oh, ok, okay, perfect, see ya, see you, so much, sup, thank you,
  thanks*, that helped, "that's", there, thx, today, tomorrow, ty, very much, weekend, well,
  "what's up", whats up, who, wow, yo, you,
  你好, 您好, 大家好, 嗨, 哈喽, 早上好, 早安, 早, 下午好, 晚上好, 晚安, 在吗, 在不在, 再见, 拜拜,
  明天见, 回头见, 谢谢, 多谢, 感谢, 谢了, 谢啦, 辛苦, 非常, 你是谁, 好的, 好嘞, 收到, 明白, 懂了,
  知道了, 没事, 算了, 不错, 太棒, 厉害, 周末愉快, 你, 您, 哈, 嘿, 嗯, 哦, 啊, 呀, 鸭, 啦, 了, 哟, 喽,
  ]

# Small changes to a text, and facts that every model knows.
simple: [
  all caps, alphabetical*, another word, antonym*, bullet*, capital of, capitaliz*, comma separated,
  comma-separated, grammar, how do i say, how do u say, how do you say, joke, lowercase, opposite of,
  past tense, plural of, polite*, rephrase, reword, spell*, stand for, synonym*, title case,
  translat*, typo*, uppercase,
  翻译, 翻成, 译成, 怎么说, 怎么读, 拼音, 近义词, 同义词, 反义词, 首都, 大写, 小写, 错别字, 标点, 礼貌,
  客气, 笑话, 换个说法, 繁体, 简体, 英文怎么, 序号,
  ]

# A question that asks for one fact.
fact: [
  how do i, how long, how many, how much, mean, what does, what is, "what's", whats, when, where,
  which, who,
  是谁, 是什么, 是啥, 意思, 哪, 几, 多少, 多久, 怎么, 等于,
  ]

# Writing and explaining.
medium: [
  code, difference, draft, email, explain*, function, mail, regex, remind*, shorter, sql, summar*,
  tldr, why, write,
  解释, 为什么, 为啥, 区别, 总结, 概括, 起草, 写, 函数, 正则, 代码, 邮件, 提醒, 推荐,
  ]

# Long reasoning, or a matter in which a mistake is costly.
complex: [
  # Building and mending software
  across, algorithm*, analy*, architecture*, audit*, broke, bug*, ci, cluster*, codebase, compiler,
  concurren*, corrupt*, crash*, deadlock*, debug*, deploy*, design*, diagnos*, distributed, exception,
  fail*, figure out, flaky, hacked, hangs, implement*, intermittent*, investigat*, k8s, keeps,
  kubernetes, latency, leak*, migrat*, oom, optimi*, panic*, performance, pipeline, prod, production,
  race, randomly, refactor*, repo, repository, review, rewrite the, root cause, scal*, schema,
  secur*, segfault*, slow*, sometimes, still, threat*, timeout*, traceback, track down, vulnerab*,
  webhook*, whole,
  架构, 设计, 重构, 调试, 排查, 定位, 优化, 迁移, 部署, 审计, 审查, 漏洞, 安全, 分析, 诊断, 根因, 原因,
  实现, 并发, 死锁, 泄漏, 泄露, 崩, 偶发, 性能, 延迟, 分布式, 线上, 生产, 上线, 项目, 仓库, 算法, 闪退,
  复现, 反复, 冲突, 系统, 报错, 超时, 卡死, 挂了, 回滚, 误删, 数据库, 集群, 整个, 还是不, 不对,
  # Reasoning and weighing up
  compare, correct, derive, evaluat*, expected, integral, my options, odds, plan, probabilit*, proof,
  prove, puzzle, reconcil*, risk*, rota, safe, should i, should we, show that, solve, strateg*,
  trade-off*, tradeoff*, worth it,
  证明, 推导, 概率, 期望, 求解, 权衡, 策略, 方案, 评估, 风险, 规划, 对比, 排班, 排课, 对账, 该不该,
  要不要, 划算, 怎么办, 咋办, 值不值, 靠谱,
  # Health
  allerg*, antibiotic*, ate, baby, bleed*, blood, breath*, chest, dizzy, doctor, dosage, dose, fever,
  ibuprofen, lump, medic*, meds, mg, numb, overdose, pain*, pill*, pregnan*, suicid*, surgery,
  swallow*, symptom*, toddler,
  症状, 药, 医, 病, 体检, 发烧, 疼, 痛, 出血, 血压, 血糖, 怀孕, 孕妇, 手术, 过敏, 头晕, 胸闷, 误食, 吞,
  宝宝, 要紧,
  # Law and money
  clause, contract, court, custody, debt*, deposit, divorc*, evict*, fired, inherit*, insur*, invest*,
  lawsuit, lease, legal*, liab*, loan*, mortgage, pension, refinanc*, retirement, rsu*, savings,
  scam*, stock*, sue, tax*, visa,
  法律, 合同, 协议, 起诉, 诉讼, 仲裁, 赔, 违约, 离婚, 离职, 辞退, 裁员, 遗产, 继承, 押金, 保证金, 签证,
  税, 投资, 理财, 贷, 股, 期权, 基金, 保险, 养老, 欠, 骗,
  ]

# Work on the user's files, shell or memory.
tools: [
  director*, disk, download*, file*, folder*, git, install*, log, logs, port, process*, remember,
  run, script*, skill*,
  文件, 目录, 运行, 执行, 安装, 磁盘, 进程, 端口, 脚本, 日志, 记住, 记一下, 技能, 下载,
  ]

# A word that ends in one of these after a dot names a file.
extensions: [csv, docx, jpg, json, log, md, pdf, png, py, rs, sh, toml, txt, xlsx, yaml, yml, zip]
