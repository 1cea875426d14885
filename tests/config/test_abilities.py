"""Needs against abilities. o3-mini, gpt-4 and deepseek-reasoner are as in litellm's bundled table."""

import json

import pytest

from rolecast.config.errors import ConfigError
from rolecast.config.load import load

FREE = {"provider": "p", "price": {"input": 0, "output": 0}}


@pytest.fixture
def load_with(tmp_path):
    def load_with(needs, model, role="solver", **others):
        config = {
            "providers": {"p": {"protocol": "openai"}},
            "models": {"m": model, **others},
            "agents": {"a": {"roles": {"solver": ["m"]}, "needs": {role: needs}}},
        }
        (tmp_path / "rolecast.yaml").write_text(json.dumps(config))
        return load(tmp_path / "rolecast.yaml")

    return load_with


@pytest.mark.parametrize(
    ("needs", "model", "message"),
    [
        ({"images": True}, FREE | {"name": "o3-mini"}, "solver needs images, but 'm' cannot read images"),
        ({"tools": True}, {"litellm": "deepseek/deepseek-reasoner"}, "solver needs tools, but 'm' cannot call tools"),
        ({"context": 8193}, FREE | {"name": "gpt-4"}, "a context of 8,193 tokens, but 'm' takes only 8,192 tokens"),
        ({"tools": True}, FREE | {"name": "gpt-5", "supports": {"tools": False}}, "'m' cannot call tools"),
    ],
)
def test_a_known_lack_is_an_error_that_names_the_fix(load_with, needs, model, message):
    with pytest.raises(ConfigError, match=f"{message}. Remove it from solver, or .* `supports: .{next(iter(needs))}"):
        load_with(needs, model)


@pytest.mark.parametrize(
    ("needs", "model"),
    [
        ({"tools": True, "images": True, "context": 10**7}, FREE),
        ({"tools": True, "images": True, "context": 10**7}, FREE | {"name": "sample_spec"}),
        ({"images": True, "context": 8192}, FREE | {"name": "gpt-4"}),
        ({"images": True}, FREE | {"name": "o3-mini", "supports": {"images": True}}),
        ({"tools": True, "images": False}, FREE | {"name": "o3-mini"}),
    ],
)
def test_what_is_unknown_overruled_or_not_needed_is_no_lack(load_with, needs, model):
    assert "m" in load_with(needs, model).models


def test_every_model_that_a_session_can_fall_back_to_counts(load_with):
    second, third = FREE | {"fallback": ["m", "third"]}, FREE | {"name": "o3-mini"}
    with pytest.raises(ConfigError, match=r"'third', a fallback of 'm', cannot read images\. Remove it as a fallback"):
        load_with({"images": True}, FREE | {"fallback": "second"}, second=second, third=third)


def test_needs_of_an_unknown_role(load_with):
    with pytest.raises(ConfigError, match=r"needs\.solvr: 'solvr' is not a role\. Did you mean 'solver'"):
        load_with({"tools": True}, FREE, role="solvr")
