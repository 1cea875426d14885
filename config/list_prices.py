"""List prices, from the table that litellm ships. The file is read directly: importing litellm takes seconds."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from .prices import Price, Rates

_FIELDS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cache_read": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
    "cache_write_1h": "cache_creation_input_token_cost_above_1hr",
}


@cache
def _table() -> dict[str, msgspec.Raw]:
    spec = find_spec("litellm")
    if spec is None or spec.origin is None:
        return {}
    data = Path(spec.origin).with_name("model_prices_and_context_window_backup.json").read_bytes()
    return msgspec.json.decode(data, type=dict[str, msgspec.Raw])


@lru_cache(maxsize=1024)
def list_price(vendor: str | None, name: str) -> Price | None:
    """The price of `name`, preferring what `vendor` charges for it. None where the table has no usable price."""
    for key in (f"{vendor}/{name}", name):
        if key in _table():
            return _price(msgspec.json.Decoder(float_hook=Decimal).decode(_table()[key]))
    return None


def _price(entry: dict[str, Any]) -> Price | None:
    if entry.get("tiered_pricing"):
        levels = sorted(
            ((int(tier["range"][0]), _rates(tier)) for tier in entry["tiered_pricing"] if "range" in tier),
            key=lambda level: level[0],
        )
    else:
        matches = (re.fullmatch(r"input_cost_per_token(_above_(\d+)k_tokens)", field) for field in entry)
        above = sorted((int(match[2]) * 1000, match[1]) for match in matches if match)
        levels = [(0, _rates(entry)), *((threshold, _rates(entry, suffix)) for threshold, suffix in above)]
    tiers = [(threshold, rates) for threshold, rates in levels if rates is not None]
    # The table also writes 0 for "not known", so a free model has to say so in the config.
    if not tiers or not (tiers[0][1].input or tiers[0][1].output):
        return None
    return Price(tiers[0][1], tuple(tiers[1:]))


def _rates(entry: dict[str, Any], suffix: str = "") -> Rates | None:
    per_token = {rate: entry.get(field + suffix, entry.get(field)) for rate, field in _FIELDS.items()}
    if per_token["input"] is None or per_token["output"] is None:
        return None
    return Rates.of(**{rate: Decimal(value) * 10**6 for rate, value in per_token.items() if value is not None})
