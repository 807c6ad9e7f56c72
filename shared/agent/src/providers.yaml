# OpenAI-compatible providers, in the order in which quickstart tries their keys. `abroad` ones are hard to reach from
# mainland China, so `region: cn` hides them from menus. NAME_BASE_URL in the environment moves one, with its key.
- {name: deepseek, keys: [DEEPSEEK_API_KEY], url: "https://api.deepseek.com/v1", model: deepseek-v4-flash}
- {name: siliconflow, keys: [SILICONFLOW_API_KEY], url: "https://api.siliconflow.cn/v1", model: deepseek-ai/DeepSeek-V3}
- {name: zai-cn, keys: [ZHIPUAI_API_KEY, GLM_API_KEY], url: "https://open.bigmodel.cn/api/paas/v4", model: glm-5}
- {name: zai, keys: [GLM_API_KEY, ZAI_API_KEY, Z_AI_API_KEY], url: "https://api.z.ai/api/paas/v4", model: glm-5, abroad: true}
- {name: kimi-coding-cn, keys: [MOONSHOT_API_KEY, KIMI_CN_API_KEY], url: "https://api.moonshot.cn/v1", model: kimi-k2.5}
- {name: kimi-coding, keys: [KIMI_API_KEY, KIMI_CODING_API_KEY], url: "https://api.moonshot.ai/v1", model: kimi-k2.5, abroad: true}
- {name: minimax-cn, keys: [MINIMAX_CN_API_KEY], url: "https://api.minimaxi.com/v1", model: MiniMax-M2.7}
- {name: minimax, keys: [MINIMAX_API_KEY], url: "https://api.minimax.io/v1", model: MiniMax-M2.7, abroad: true}
- {name: alibaba-cn, keys: [DASHSCOPE_API_KEY], url: "https://dashscope.aliyuncs.com/compatible-mode/v1", model: qwen-plus}
- {name: alibaba, keys: [DASHSCOPE_API_KEY], url: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", model: qwen-plus, abroad: true}
- {name: xiaomi, keys: [XIAOMI_API_KEY], url: "https://api.xiaomimimo.com/v1", model: mimo-v2.5}
- {name: openai, keys: [OPENAI_API_KEY], url: "https://api.openai.com/v1", model: gpt-5-mini, abroad: true}
- {name: openrouter, keys: [OPENROUTER_API_KEY], url: "https://openrouter.ai/api/v1", model: openrouter/auto, abroad: true}
- {name: ollama, url: "http://127.0.0.1:11434/v1"}
- {name: embedded}
- {name: custom}
