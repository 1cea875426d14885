"""YAML for people and other programs to read."""

from io import StringIO
from typing import Any

from ruamel.yaml import YAML


def yaml_text(value: Any, width: int = 120) -> str:
    yaml, text = YAML(typ="safe", pure=True), StringIO()
    yaml.version = (1, 1)  # Quotes `no` and `on`, which readers of that version would take for booleans.
    yaml.default_flow_style, yaml.width = False, width
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(value, text)
    return text.getvalue().removeprefix("%YAML 1.1\n---\n")
