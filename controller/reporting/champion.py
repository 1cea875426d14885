"""The champion in service, as text for other programs. No I/O."""

import json
import re
import shlex
from collections.abc import Sequence
from io import StringIO
from typing import Any

from ruamel.yaml import YAML

from ...config.errors import InputError
from ...config.secrets import HIDDEN, hide
from ...config.settings import Combo, Settings

BANNER = "# Written by `rolecast export`.\n"
# Wider than what is hidden from the database, because exports are committed and shared.
_SECRET = re.compile(r"(?i)((?<!cache_)key|key_id|secret|token|credentials?|password|auth|authorization|headers)s?$")
_LOGIN, _QUERY = re.compile(r"(?<=://)[^/\s]*@"), re.compile(r"^(\w+://[^?\s]*)\?\S*$")

Casting = dict[str, Any]


def casting(settings: Settings, agent: str, champion: Combo, keys: Sequence[str]) -> Casting:
    """`keys` are hidden wherever they stand. `champion` has the form that the config's key of that name takes."""
    roles = {
        role: {
            "model": model.key,
            "provider": model.provider or "litellm",
            "name": model.name,
            "params": _public(model.params, keys),
        }
        for role, model in settings.candidates(champion).items()
    }
    return {"agent": agent, "champion": champion, "roles": roles}


def _public(value: Any, keys: Sequence[str], name: str = "") -> Any:
    if _SECRET.search(name) and isinstance(value, str | dict | list):
        return HIDDEN
    if isinstance(value, dict):
        return {inner: _public(each, keys, inner) for inner, each in value.items()}
    if isinstance(value, list):
        return [_public(each, keys) for each in value]
    return _QUERY.sub(r"\1", _LOGIN.sub("", hide(value, keys))) if isinstance(value, str) else value


def as_json(cast: Casting) -> str:
    return json.dumps(cast, indent=2) + "\n"


def as_yaml(cast: Casting) -> str:
    yaml, text = YAML(typ="safe", pure=True), StringIO()
    yaml.version = (1, 1)  # Quotes `no` and `on`, which readers of that version would take for booleans.
    yaml.default_flow_style, yaml.width = False, 120
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(cast, text)
    return BANNER + text.getvalue().removeprefix("%YAML 1.1\n---\n")


def as_env(cast: Casting) -> str:
    lines, owners = [], {}
    for role, fields in cast["roles"].items():
        stem = re.sub(r"[^A-Za-z0-9]", "_", f"ROLECAST_{cast['agent']}_{role}").upper()
        if owners.setdefault(stem, role) != role:
            raise InputError(f"The roles '{owners[stem]}' and '{role}' would both be {stem}_MODEL. Rename one of them.")
        values = fields | {"params": json.dumps(fields["params"])}
        lines += [f"export {stem}_{field.upper()}={shlex.quote(value)}\n" for field, value in values.items()]
    return BANNER + "".join(lines)


def as_markdown(cast: Casting) -> list[str]:
    agent = cast["agent"]
    lines = [f"Models in service for the agent {_code(agent)}. `rolecast export` rewrites this block.", ""]
    for role, fields in cast["roles"].items():
        params = f", with {_code(json.dumps(fields['params']))}" if fields["params"] else ""
        source = f"{_code(fields['name'])} from {_code(fields['provider'])}{params}"
        lines.append(f"- {_code(f'{agent}/{role}')}: {_code(fields['model'])} ({source})")
    return lines


def _code(text: str) -> str:
    """A code span on one line, which nothing in the text can end."""
    text = "".join(character if character.isprintable() else " " for character in text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"`{text}`" if fence == "`" else f"{fence} {text} {fence}"
