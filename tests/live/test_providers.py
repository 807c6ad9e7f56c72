"""lean-agent against strict stand-ins for the cloud providers."""

import json

import pytest
from makers import ANSWER, DeepSeek, Gemini, Maker, MiniMax, OpenAI, OpenRouter, Refused, answers
from own_agent import NO_OLLAMA, agent


def set_up(home, maker):
    home.write(".env", NO_OLLAMA + maker.variables)
    return agent(home, "quickstart")


def as_custom(home, maker, **settings):
    model = {"default": maker.models[1], "base_url": maker.url, "api_key": maker.key}
    home.write("config.yaml", json.dumps({"model": model | settings}))


@pytest.mark.parametrize(
    ("kind", "model"),
    [
        (DeepSeek, "deepseek-v5-flash"),
        (OpenAI, "gpt-6-luna"),
        (Gemini, "gemini-3.8-flash"),
        (OpenRouter, "openrouter/auto"),
        (MiniMax, "MiniMax-M3"),
    ],
)
def test_a_listed_model_is_found_and_a_conversation_with_tools_meets_no_refusal(bare, kind, model):
    maker = kind()
    assert f"Works: {maker.name} {model}\n" in set_up(bare, maker).stdout
    assert maker.requests[-1]["messages"][-1]["role"] == "tool"
    maker.refusals.clear()
    assert agent(bare, "chat", "-q", "What is in this folder?").stdout == ANSWER + "\n"
    assert agent(bare, "chat", "--resume", "-q", "And the folder now?").stdout == ANSWER + "\n"
    assert len(answers(maker.requests[-1])) == 3 and not maker.refusals
    assert "skip_thought" not in json.dumps(maker.requests)
    # A provider's cache holds only if each request starts as the one before did.
    earlier, later = (request["messages"] for request in maker.requests[-3:-1])
    assert later[: len(earlier)] == earlier


def test_a_conversation_moves_between_makers_without_a_refusal(bare):
    deepseek, openai, gemini, minimax = makers = DeepSeek(), OpenAI(), Gemini(), MiniMax()
    bare.write(".env", "".join(maker.variables for maker in makers))
    agent(bare, "chat", "--model", "minimax", "-q", "List the folder")
    for wish in ["deepseek:deepseek-v5-pro", "gemini", "openai:gpt-6-luna", "deepseek:deepseek-v5-pro"]:
        agent(bare, "chat", "--resume", "--model", wish, "-q", "The folder again")
    assert not deepseek.refusals + gemini.refusals + minimax.refusals
    assert len(openai.refusals) == 1 and "think" not in json.dumps(openai.requests)
    assert [answer["reasoning_content"] for answer in answers(deepseek.requests[-1])][1:4] == [" "] + [
        "Let me think."
    ] * 2


def test_what_a_refusal_asks_for_is_shown_and_met_unless_the_config_says_otherwise(bare):
    maker = OpenAI()
    as_custom(bare, maker, default="gpt-6-luna")
    assert "set reasoning_effort to 'none'" in agent(bare, "chat", "-q", "hi").stderr
    assert "tools" in maker.requests[-1]
    as_custom(bare, maker, default="gpt-6-luna", extra_body={"reasoning_effort": "low", "stream_options": None})
    assert "set reasoning_effort to 'none'" in agent(bare, "chat", "-q", "hi", status=1).stderr
    assert maker.requests[-1]["reasoning_effort"] == "low" and "stream_options" not in maker.requests[-1]


def test_another_refusal_about_tools_does_not_drop_them(bare):
    maker = OpenAI()
    as_custom(bare, maker, default="gpt-6-astra")
    assert "not supported for gpt-6-astra" in agent(bare, "chat", "-q", "hi", status=1).stderr
    assert "not supported for gpt-6-astra" in agent(bare, "quickstart", status=1).stderr
    assert all("tools" in request for request in maker.requests)


def test_a_server_that_refuses_its_own_reasoning_gets_none(bare):
    class Strict(DeepSeek):
        message_fields = Maker.message_fields
        check = Maker.check

    maker = Strict()
    as_custom(bare, maker)
    assert "reasoning_content" in agent(bare, "chat", "-q", "List the folder").stderr
    assert len(maker.refusals) == 1


def test_gemini_takes_over_in_the_middle_of_another_models_calls(bare):
    class Failing(Maker):
        models = ("local",)

        def check(self, request):
            if request["messages"][-1]["role"] == "tool":
                raise Refused("out of memory")

    local, gemini = Failing(), Gemini()
    as_custom(bare, gemini)
    ollama = {"default": "local", "base_url": local.url, "api_key": local.key}
    bare.write("config.yaml", json.dumps(json.loads(bare.read("config.yaml")) | {"models": {"ollama": ollama}}))
    assert ANSWER in agent(bare, "chat", "--allow", "to-cloud", "-q", "List the folder").stdout
    assert gemini.refusals == ["Function call is missing a thought_signature in functionCall parts."]


@pytest.mark.parametrize(
    "reason", ["content_filter", "sensitive", "network_error", "insufficient_system_resource", "new"]
)
def test_an_answer_that_the_server_stops_is_a_failure(bare, reason):
    maker = DeepSeek()
    maker.finish_reason = reason
    as_custom(bare, maker)
    assert f"stopped the answer: {reason}" in agent(bare, "chat", "-q", "hi", status=1).stderr


def test_a_model_that_is_still_listed_is_not_replaced_when_it_fails(bare):
    class OutOfQuota(OpenAI):
        models = ("gpt-6-omni", "gpt-6-luna")

        def check(self, request):
            if request["model"] == "gpt-6-omni":
                raise Refused("No quota", 403)

    config = "model: {provider: openai, default: gpt-6-omni}"
    bare.write("config.yaml", config)
    bare.write(".env", NO_OLLAMA + OutOfQuota().variables)
    assert "No quota" in agent(bare, "quickstart", status=1).stderr and bare.read("config.yaml") == config


def test_a_retired_model_is_replaced(bare):
    bare.write("config.yaml", "model:\n  provider: openai  # mine\n  default: gpt-5-mini\n")
    maker = OpenAI()
    bare.write(".env", maker.variables)
    assert "quickstart" in agent(bare, "chat", "-q", "hi", status=1).stderr
    set_up(bare, maker)
    assert bare.read("config.yaml").startswith("model:\n  provider: openai  # mine\n  default: gpt-6-luna\n")
    agent(bare, "model", "openai", "gpt-5.4-mini")
    assert "reasoning_effort" not in bare.read("config.yaml")


@pytest.mark.parametrize(
    ("variable", "wrong", "right"),
    [
        ("MOONSHOT_API_KEY", "kimi-coding-cn", "kimi-coding"),
        ("MINIMAX_API_KEY", "minimax-cn", "minimax"),
        ("SILICONFLOW_API_KEY", "siliconflow", "siliconflow-intl"),
    ],
)
def test_a_key_is_tried_in_both_regions(bare, variable, wrong, right):
    refusing, taking = DeepSeek(), DeepSeek()
    refusing.key = "another"
    lines = [
        f"{name.upper().replace('-', '_')}_BASE_URL={maker.url}" for name, maker in [(wrong, refusing), (right, taking)]
    ]
    bare.write(".env", NO_OLLAMA + "\n".join([f"{variable}={taking.key}", *lines]))
    assert f"Works: {right} " in agent(bare, "quickstart").stdout and refusing.refusals


@pytest.mark.parametrize(
    "model",
    [
        "{provider: openai-codex, default: gpt-6-sol}",
        "{provider: minimax, default: MiniMax-M3, base_url: 'https://api.minimax.io/anthropic'}",
        "anthropic/claude-opus-5",
    ],
)
def test_on_a_hermes_home_with_another_provider_it_says_what_to_do_and_keeps_that_model(bare, model):
    bare.write("config.yaml", f"model: {model}\n")
    assert "lean-agent quickstart" in agent(bare, "chat", "-q", "hi", status=1).stderr
    assert "deepseek" in agent(bare, "model").stdout
    set_up(bare, DeepSeek())
    assert agent(bare, "chat", "-q", "hi").stderr.endswith("\n[deepseek deepseek-v5-flash]\n")
    assert bare.read("config.yaml").startswith(f"model: {model}\n")
