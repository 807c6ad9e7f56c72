# Signs of what kind of work a message asks for. An English sign matches whole words, or with `*`
# their start. A Chinese one matches anywhere.

# Small talk, and small changes to a text.
simple: [
  alphabetical*, another word, antonym*, appreciate*, bullet*, bye, capital of, capitaliz*, cheers,
  comma separated, comma-separated, good evening, good night, goodbye, goodnight, grammar, hello,
  hey, hi, how are you, how do i say, how do you say, how many, joke, lowercase, mean, morning,
  opposite of, past tense, plural of, polite*, rephrase, reword, spell*, stand for, synonym*,
  thank*, title case, translat*, typo*, uppercase, who are you,
  你好, 您好, 嗨, 哈喽, 早上好, 早安, 早啊, 晚安, 晚上好, 在吗, 再见, 谢谢, 多谢, 感谢, 辛苦,
  你是谁, 翻译, 翻成, 译成, 怎么说, 怎么读, 拼音, 近义词, 同义词, 反义词, 首都, 大写, 小写, 错别字,
  标点, 礼貌, 客气, 笑话, 等于, 换个说法, 繁体, 简体, 意思, 说法, 英文怎么, 序号,
  ]

# A question that asks for one fact.
fact: [
  how do i, how long, how much, what does, what is, what's, when, where, which, who,
  是谁, 是什么, 哪, 几, 多少, 多久, 怎么,
  ]

# Writing and explaining.
medium: [
  code, difference, draft, explain*, function, regex, sql, summar*, why, write,
  解释, 为什么, 区别, 总结, 概括, 起草, 写, 函数, 正则, 代码,
  ]

# Long reasoning, or a matter in which a mistake is costly.
complex: [
  across, algorithm*, analy*, architect*, audit*, cluster*, codebase, compare, compiler, concurren*,
  contract, correct, crash*, deadlock*, debug*, deploy*, derive, design*, diagnos*, distributed,
  doctor, dosage, dose, evaluat*, figure out, flaky, implement*, intermittent*, invest*,
  investigat*, keeps, latency, lawsuit, leak*, legal*, liab*, medic*, migrat*, mortgage, my options,
  optimi*, performance, pipeline, plan, production, proof, prove, race, randomly, refactor*, repo,
  repository, retire*, review, risk*, root cause, scal*, schema, secur*, segfault*, should i,
  should we, show that, sometimes, strateg*, sue, symptom*, tax*, threat*, track down, trade-off*,
  tradeoff*, vulnerab*,
  架构, 设计, 重构, 调试, 排查, 定位, 优化, 迁移, 部署, 审计, 审查, 漏洞, 安全, 分析, 诊断, 证明,
  推导, 根因, 原因, 权衡, 策略, 方案, 评估, 实现, 并发, 死锁, 泄漏, 泄露, 崩溃, 偶发, 性能, 延迟,
  分布式, 线上, 生产环境, 项目, 仓库, 法律, 合同, 起诉, 诉讼, 仲裁, 赔偿, 税, 投资, 理财, 房贷,
  症状, 药, 医, 风险, 算法, 规划, 对比, 该不该, 要不要, 划算, 怎么办, 值不值, 闪退, 复现, 病, 反复,
  冲突, 系统,
  ]

# Work on the user's files, shell or memory.
tools: [
  director*, disk, download*, file*, folder*, git, install*, log, logs, port, process*, remember,
  run, script*, skill*,
  文件, 目录, 运行, 执行, 安装, 磁盘, 进程, 端口, 脚本, 日志, 记住, 记一下, 技能, 下载,
  ]
