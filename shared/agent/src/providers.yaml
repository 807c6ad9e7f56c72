# OpenAI-compatible providers, in the order in which quickstart tries their keys.
#
# keys     Where a maker uses one variable in both its regions, both list it, and the one that takes the key wins
# model    Tried first, if `/models` still lists it
# family   How the names of its successors start
# abroad   Hard to reach from mainland China, so `region: cn` hides it from menus
# demands  What it is known to refuse a request without
#
# NAME_BASE_URL in the environment moves a provider, with its key.

- name: deepseek
  keys: [DEEPSEEK_API_KEY]
  url: https://api.deepseek.com/v1
  model: deepseek-flash
  family: deepseek
  demands: [reasoning_on_every_answer]

- name: siliconflow
  keys: [SILICONFLOW_API_KEY]
  url: https://api.siliconflow.cn/v1
  model: deepseek-ai/DeepSeek-V4-Flash
  family: deepseek-ai/

- name: siliconflow-intl
  keys: [SILICONFLOW_API_KEY]
  url: https://api.siliconflow.com/v1
  model: deepseek-ai/DeepSeek-V4-Flash
  family: deepseek-ai/
  abroad: true

- name: zai-cn
  keys: [ZHIPUAI_API_KEY, GLM_API_KEY]
  url: https://open.bigmodel.cn/api/paas/v4
  model: glm-5.3-flash
  family: glm

- name: zai
  keys: [GLM_API_KEY, ZAI_API_KEY, Z_AI_API_KEY]
  url: https://api.z.ai/api/paas/v4
  model: glm-5.3-flash
  family: glm
  abroad: true

- name: kimi-coding-cn
  keys: [KIMI_CN_API_KEY, MOONSHOT_API_KEY]
  url: https://api.moonshot.cn/v1
  model: kimi-k3
  family: kimi
  demands: [reasoning_on_every_answer]

- name: kimi-coding
  keys: [KIMI_API_KEY, KIMI_CODING_API_KEY, MOONSHOT_API_KEY]
  url: https://api.moonshot.ai/v1
  model: kimi-k3
  family: kimi
  demands: [reasoning_on_every_answer]
  abroad: true

- name: minimax-cn
  keys: [MINIMAX_CN_API_KEY, MINIMAX_API_KEY]
  url: https://api.minimaxi.com/v1
  model: MiniMax-M3
  family: MiniMax-M

- name: minimax
  keys: [MINIMAX_API_KEY]
  url: https://api.minimax.io/v1
  model: MiniMax-M3
  family: MiniMax-M
  abroad: true

- name: alibaba-cn
  keys: [DASHSCOPE_API_KEY]
  url: https://dashscope.aliyuncs.com/compatible-mode/v1
  model: qwen-plus
  family: qwen

- name: alibaba
  keys: [DASHSCOPE_API_KEY]
  url: https://dashscope-intl.aliyuncs.com/compatible-mode/v1
  model: qwen-plus
  family: qwen
  abroad: true

- name: xiaomi
  keys: [XIAOMI_API_KEY]
  url: https://api.xiaomimimo.com/v1
  model: mimo-v2.6-flash
  family: mimo
  demands: [reasoning_on_every_answer]

- name: openai
  keys: [OPENAI_API_KEY]
  url: https://api.openai.com/v1
  model: gpt-5.6-luna
  family: gpt-
  abroad: true

- name: gemini
  keys: [GEMINI_API_KEY, GOOGLE_API_KEY]
  url: https://generativelanguage.googleapis.com/v1beta/openai
  model: gemini-3.8-flash
  family: gemini-
  demands: [signature_on_every_call]
  abroad: true

- name: openrouter
  keys: [OPENROUTER_API_KEY]
  url: https://openrouter.ai/api/v1
  model: openrouter/auto
  abroad: true

- name: ollama
  url: http://127.0.0.1:11434/v1

- name: embedded

- name: custom
