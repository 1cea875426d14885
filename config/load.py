"""From the file to `Settings`."""

import os
from pathlib import Path

from pydantic import ValidationError

from .document import located, parse
from .errors import InputError, Problem
from .explain import explain
from .list_prices import list_price
from .prices import Price, Rates
from .references import broken_references
from .schema import File, Model
from .settings import Candidate, Settings, digest
from .text import read_text

_VENDOR_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}


def load(path: Path) -> Settings:
    # Symlinks stay unresolved, so that a swapped link is followed at the next reload.
    path = Path(os.path.abspath(path))
    if not path.exists():
        raise InputError(f"{path} does not exist. Create it, or name another file with --config.")
    text = read_text(path)
    data, lines = parse(path, text)
    try:
        file = File.model_validate(data)
    except ValidationError as error:
        raise located(path, lines, explain(error)) from None

    problems = list(broken_references(file))
    models: dict[str, Candidate] = {}
    for key, model in file.models.items():
        if price := _price(key, model):
            if model.litellm or model.provider in file.providers:
                models[key] = _candidate(key, model, price, file)
        else:
            message = (
                f"no price is known for '{model.litellm or model.name or key}'. "
                "Add `price: {input: …, output: …}` in dollars per million tokens, with 0 if it is free."
            )
            problems.append(Problem(("models", key), message))
    if (database := _database_url(file.database, path.parent)) is None:
        problems.append(Problem(("database",), "expected sqlite:///FILE or postgresql://USER@HOST/DATABASE."))
    if problems or database is None:
        raise located(path, lines, problems)
    return Settings(
        path,
        digest(text),
        database,
        file.public_url,
        file.auth,
        file.alerts,
        file.prices,
        file.providers,
        models,
        file.agents,
        lines,
    )


def _price(key: str, model: Model) -> Price | None:
    if model.price:
        return Price(Rates.of(**model.price.model_dump()))
    if model.litellm and "/" in model.litellm:
        vendor, name = model.litellm.split("/", 1)
        return list_price(vendor, name)
    return list_price(model.provider, model.litellm or model.name or key)


def _candidate(key: str, model: Model, price: Price, file: File) -> Candidate:
    if model.litellm:
        return Candidate(key, "litellm", model.litellm, price, params=model.params)
    provider = file.providers[model.provider or ""]
    return Candidate(
        key,
        provider.protocol,
        model.name or key,
        price,
        provider=model.provider,
        base_url=provider.base_url or _VENDOR_URLS[provider.protocol],
        api_key_env=provider.api_key_env,
        timeout=provider.timeout,
        params=model.params,
    )


def _database_url(url: str, folder: Path) -> str | None:
    scheme, _, rest = url.partition("://")
    if scheme in ("postgres", "postgresql", "postgresql+psycopg"):
        return f"postgresql+psycopg://{rest}"
    if scheme == "sqlite" and rest.startswith("/") and rest not in ("/", "/:memory:"):
        return f"sqlite:///{folder / os.path.expanduser(rest[1:])}"
    return None
