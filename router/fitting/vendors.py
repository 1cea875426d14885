"""What each vendor's API takes, and what some of its models take, where the catalog is silent or wrong.

Among the sources, "litellm" is that library's code, owner/repo#N is a GitHub thread, and "errors" are the vendor's own.
"""

import re
from dataclasses import dataclass
from typing import Any

_OPENAI_HINTS = ("store", "prompt_cache_options", "prompt_cache_retention", "safety_identifier", "verbosity")
_CLAUDE_HINTS = ("top_k", "cache_control", "diagnostics", "output_config", "thinking", "reasoning")
_MESSAGE_EXTRAS = (
    *("reasoning_content", "reasoning_details", "thinking_blocks", "provider_specific_fields", "extra_content"),
    "cache_control",
)


@dataclass(frozen=True, slots=True, eq=False)
class VendorRules:
    """The rules of one vendor's API, whichever model is asked. The defaults describe a server that is not known."""

    name: str = ""
    """As litellm calls it."""
    hosts: tuple[str, ...] = ()
    own_models: str | None = None
    """A pattern for the start of the names of the models that it makes."""
    unknown_hints: tuple[str, ...] = ()
    """Other vendors' hints that its Chat endpoint refuses. A field that no list has is passed on."""
    unknown_message_fields: tuple[str, ...] = ()
    limit_name: str | None = None
    seed_name: str = "seed"
    longest_tool_name: int | None = None
    tool_name_pattern: str = "[a-zA-Z0-9_-]+"
    checks_like_openai: bool = False
    """It checks strict schemas as OpenAI does, and refuses tool settings without tools."""
    needs_json_word: bool = False
    """JSON mode needs the word in the prompt."""
    json_schema: bool = True
    json_beside_tools: bool = True
    several_choices: bool = True
    developer_role: bool = True
    system_alone: bool = True
    """Whether it answers a system prompt with no turn after it."""
    thinking_switch: bool = False
    """Its models think unless `thinking` says otherwise, and cannot be forced to call a tool while they do."""
    strict_turns: bool = False
    """Only the assistant may speak after a tool's result, its turn may not be empty, and a prefill needs `prefix`."""


def _openai(name: str, *hosts: str, own_models: str | None = None) -> VendorRules:
    """Source: the types of the openai SDK, and errors."""
    return VendorRules(
        name,
        hosts,
        own_models,
        unknown_hints=_CLAUDE_HINTS,
        longest_tool_name=64,
        checks_like_openai=True,
        needs_json_word=True,
    )


UNKNOWN_VENDOR = VendorRules()
VENDORS = {
    vendor.name: vendor
    for vendor in (
        _openai("openai", "api.openai.com", own_models=r"(chat)?gpt-(?!oss)|o\d|codex-|computer-use"),
        _openai("azure", "openai.azure.com", "cognitiveservices.azure.com"),
        # Source: the types of the anthropic SDK.
        VendorRules("anthropic", ("api.anthropic.com",), "claude-", longest_tool_name=128),
        # Source: errors, and the reference for FunctionDeclaration.
        VendorRules(
            "gemini",
            ("generativelanguage.googleapis.com",),
            "gemini-",
            unknown_hints=(*_OPENAI_HINTS, *_CLAUDE_HINTS, "prompt_cache_key", "metadata", "prediction"),
            longest_tool_name=64,
            tool_name_pattern="[a-zA-Z_][a-zA-Z0-9_.:-]*",
            system_alone=False,
        ),
        # Source: the guides "Thinking Mode" and "JSON Output", and deepseek-ai/DeepSeek-V3#1376.
        VendorRules(
            "deepseek",
            ("api.deepseek.com",),
            "deepseek-",
            limit_name="max_tokens",
            longest_tool_name=64,
            needs_json_word=True,
            json_schema=False,
            developer_role=False,
            thinking_switch=True,
        ),
        # Source: errors, and janhq/jan#8136.
        VendorRules(
            "groq",
            ("api.groq.com",),
            unknown_hints=(*_OPENAI_HINTS[1:], *_CLAUDE_HINTS, "prompt_cache_key"),
            unknown_message_fields=_MESSAGE_EXTRAS,
            longest_tool_name=64,
            json_beside_tools=False,
            several_choices=False,
        ),
        # Source: errors, editor-code-assistant/eca#231 and charmbracelet/crush#279.
        VendorRules(
            "mistral",
            ("api.mistral.ai",),
            "(mistral|ministral|magistral|codestral|devstral|pixtral)-",
            unknown_hints=(*_OPENAI_HINTS, *_CLAUDE_HINTS, "user"),
            unknown_message_fields=(*_MESSAGE_EXTRAS, "reasoning", "refusal", "annotations"),
            limit_name="max_tokens",
            seed_name="random_seed",
            longest_tool_name=64,
            developer_role=False,
            strict_turns=True,
        ),
        VendorRules("cerebras", ("api.cerebras.ai",)),
        VendorRules("moonshot", ("api.moonshot.ai", "api.moonshot.cn")),
        VendorRules("xai", ("api.x.ai",), "grok-"),
        VendorRules("together_ai", ("api.together.xyz", "api.together.ai")),
        # It fits settings to its models itself, and passes tool names on to their vendors.
        VendorRules("openrouter", ("openrouter.ai",), longest_tool_name=64),
    )
}

_USUAL = ("low", "medium", "high")
_GPT = "(openai|azure)/"
FAMILIES: tuple[tuple[re.Pattern[str], dict[str, Any]], ...] = tuple(
    (re.compile(pattern), facts)
    for pattern, facts in (
        # litellm: gpt_reasoning_transformation.py.
        (_GPT + r"(gpt-([5-9]|\d\d(?!-turbo))|o\d)", {"limit_name": "max_completion_tokens"}),
        (_GPT + r"(gpt-[5-9](?!.*-(chat|search))|o[3-9](?!-mini$|-mini-\d)|o4-mini)", {"stop": False}),
        (_GPT + r"(chat)?gpt-[34]", {"efforts": (), "verbosity": False}),
        (_GPT + r"o\d", {"verbosity": False}),
        (_GPT + r"o1-(mini|preview)", {"system_role": False}),
        (_GPT + r"o[13]-mini", {"vision": False}),
        # litellm: responses/bridge_check.py.
        (_GPT + r"gpt-5\.[45](?!.*-chat)", {"chat_refuses_tools": "with_effort"}),
        (_GPT + r"gpt-(5\.[6-9]|[6-9])(?!.*-chat)", {"chat_refuses_tools": "while_reasoning"}),
        # coder/xum#4259.
        (_GPT + r"gpt-5\.6(?!.*-(chat|pro|codex))", {"efforts": ("none", *_USUAL, "xhigh", "max")}),
        # Google's guide "OpenAI compatibility": only 2.5 Flash can stop thinking.
        (r"gemini/gemini-2\.5-flash", {"efforts": ("none", "minimal", *_USUAL)}),
        # langchain-ai/langchain-google#1897.
        (r"gemini/gemini-(3\.5-flash-lite|3\.[6-9])", {"prefill": False}),
        (r"deepseek/deepseek-(v4|pro|flash|reasoner)", {"thinks_by_default": True}),
        (r"deepseek/deepseek-v4-pro", {"vision": False}),
        # Errors.
        (r"groq/openai/gpt-oss", {"efforts": _USUAL, "vision": False}),
        # litellm: llms/xai/chat/transformation.py, and chenyme/grok2api#814.
        (r"xai/grok-(4|3-mini|code)", {"stop": False, "penalties": False}),
        (r"xai/grok-4(\.20|-|$)", {"efforts": ()}),
        # Anthropic's page "Turn off thinking troubleshooting".
        (r".*claude-(opus|sonnet|haiku)-5-5|.*claude-opus-5", {"top_efforts_need_thinking": True}),
        (r".*claude-haiku-5-5", {"can_disable_thinking": True}),
    )
)
"""Patterns for the start of `vendor/model`, each with the fields of `ModelRules` that it sets. A later one wins."""
