"""`rolecast check`."""

from contextlib import closing
from math import prod
from typing import TYPE_CHECKING, Any

from .options import DEFAULT_CONFIG, ConfigOption, JsonOption, print_json

if TYPE_CHECKING:
    from ..config.schema import Model, Needs
    from ..config.settings import Settings
    from ..controller.configuration import Configuration


def check(config: ConfigOption = DEFAULT_CONFIG, as_json: JsonOption = False) -> None:
    """Check the config, its keys, its eval sets and its scorers. Calls no model."""
    from ..config.settings import combo_label
    from ..controller.configuration import prepare

    configuration = prepare(config)
    summary = _summary(configuration)
    if as_json:
        print_json(summary)
        return
    print(f"{configuration.settings.path} is valid.\n")
    for key, model in summary["models"].items():
        print(f"model {key}: {model['name']}, ${model['input']:g} in and ${model['output']:g} out per million tokens")
        if limits := _limits(model["supports"]):
            print(f"  It takes {limits}.")
    if configuration.settings.prices.refresh:
        print("List prices are those of the gateway's last download, or the installed litellm's before the first.")
    for name, agent in summary["agents"].items():
        print(f"\nagent {name}: {agent['combos']} combos; the first champion is {combo_label(agent['champion'])}")
        if agent["eval_items"]:
            print(f"  {agent['eval_items']} eval items, at up to ${agent['budget_usd']:g} a search.")
            print("  An eval runs the agent's tools for real. The first search starts with `rolecast serve`.")
        else:
            print("  It has no `eval`, so it learns from live sessions alone, once they get scores.")
    for warning in summary["warnings"]:
        print(f"\nWarning: {warning}")


def _limits(supports: dict[str, Any]) -> str:
    limits = [f"no {need}" for need in ("tools", "images") if supports[need] is False]
    return ", ".join(limits + ([f"at most {supports['context']:,} tokens"] if supports["context"] else []))


def _summary(configuration: "Configuration") -> dict[str, Any]:
    from ..config.abilities import abilities_of
    from ..config.document import parse
    from ..config.schema import File

    settings = configuration.settings
    entries = File.model_validate(parse(settings.path, configuration.text)[0]).models
    models = {
        key: {"name": model.name, "input": float(model.price.base.input), "output": float(model.price.base.output)}
        | {"supports": abilities_of(key, entries[key]).model_dump()}
        for key, model in settings.models.items()
    }
    agents = {
        name: {
            "combos": prod(map(len, agent.roles.values())),
            "champion": agent.first_champion,
            "eval_items": configuration.item_counts.get(name, 0),
            "budget_usd": agent.eval.budget_usd if agent.eval else None,
        }
        for name, agent in settings.agents.items()
    }
    return {"models": models, "agents": agents, "warnings": _warnings(settings, entries)}


def _warnings(settings: "Settings", entries: "dict[str, Model]") -> list[str]:
    from ..config.abilities import shortfalls
    from ..config.errors import InputError
    from ..store.errors import Unavailable

    try:
        shown = _needs_shown(settings)
    except (Unavailable, InputError) as error:
        return [f"the database cannot be read, so candidates were not held against stored traffic: {error}"]
    warnings = []
    for name, needs in shown.items():
        for found in shortfalls(settings.agents[name], needs, entries):
            sent = f"a prompt of {needs[found.role].context:,} tokens" if found.need == "context" else found.need
            warnings.append(f"{name}/{found.role} has sent {sent}, but {found}. {found.fix}")
    return warnings


def _needs_shown(settings: "Settings") -> "dict[str, dict[str, Needs]]":
    """What stored calls say of each agent's roles. Creates and migrates nothing."""
    from ..config.schema import Needs
    from ..store.database import Database
    from ..store.notes import can_hold_notes
    from ..store.refusals import largest_prompts
    from ..store.sightings import load_sightings, tools_scope

    shown = {}
    with closing(Database(settings.database)) as database:
        if not can_hold_notes(database):
            return {}
        prompts = largest_prompts(database)
        for name, agent in settings.agents.items():
            today = ("tools", tools_scope(agent.version))
            with_tools = {one.subject for one in load_sightings(database, name) if (one.kind, one.scope) == today}
            shown[name] = {
                role: Needs(tools=role in with_tools, context=prompts.get((name, role))) for role in agent.roles
            }
    return shown
