"""The objects in a YAML list, or in a mapping that wraps one, each with the line that it starts on."""

import json
from itertools import repeat
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from ....config.errors import InputError
from ....config.yaml import INVALID, advice_for, cause_of, check_aliases
from ..fields import Layout
from .json_items import wrapping_key


class _TextConstructor(SafeConstructor):
    """Builds values from YAML, but keeps as text what a number or a date would change, such as 007 and 1.10."""

    def number(self, node: ScalarNode) -> Any:
        value = self.construct_yaml_int(node) if str(node.tag).endswith("int") else self.construct_yaml_float(node)
        return value if str(value) == node.value else node.value


_TextConstructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)
_TextConstructor.add_constructor("tag:yaml.org,2002:value", SafeConstructor.construct_yaml_str)
_TextConstructor.add_constructor("tag:yaml.org,2002:int", _TextConstructor.number)
_TextConstructor.add_constructor("tag:yaml.org,2002:float", _TextConstructor.number)


def yaml_records(text: str, name: str, layout: Layout) -> tuple[list[tuple[int, Any]], dict[str, Any]]:
    """The objects, and the other fields of the mapping that wraps them."""
    records: list[tuple[int, Any]] = []
    preamble: dict[str, Any] = {}
    for node, value in _documents(text, name):
        if isinstance(value, dict) and (wrapper := wrapping_key(value, name, layout)) is not None:
            pairs = node.value if isinstance(node, MappingNode) else []
            node = {str(key.value): inner for key, inner in pairs}.get(wrapper, node)
            preamble |= {key: each for key, each in value.items() if key != wrapper}
            value = value[wrapper]
        if isinstance(value, list):
            inners = node.value if isinstance(node, SequenceNode) and len(node.value) == len(value) else repeat(node)
            records += [(inner.start_mark.line + 1, each) for inner, each in zip(inners, value, strict=False)]
        elif value is not None:
            records.append((node.start_mark.line + 1, value))
    return records, preamble


def _documents(text: str, name: str) -> list[tuple[Node, Any]]:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _TextConstructor
    try:
        nodes = list(yaml.compose_all(text))
        check_aliases(nodes, len(text))
        # Through JSON, so that keys are text and each value is one that an agent can be sent.
        return [(node, json.loads(json.dumps(yaml.constructor.construct_document(node)))) for node in nodes]
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = f"{name}:{mark.line + 1}" if mark else name
        raise InputError(f"{place}: not valid YAML: {error.problem}. {advice_for(error, text)}") from None
    except INVALID as error:
        advice = " Put quotes around text with { or [." if isinstance(error, TypeError) else ""
        raise InputError(f"{name}: not valid as YAML items: {cause_of(error)}.{advice}") from None
