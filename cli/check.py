"""`rolecast check`."""

from math import prod
from typing import TYPE_CHECKING, Any

from .options import DEFAULT_CONFIG, ConfigOption, JsonOption, print_json

if TYPE_CHECKING:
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
    if configuration.settings.prices.refresh:
        print("List prices are those of the gateway's last download, or the installed litellm's before the first.")
    for name, agent in summary["agents"].items():
        print(f"\nagent {name}: {agent['combos']} combos; the first champion is {combo_label(agent['champion'])}")
        if agent["eval_items"]:
            print(f"  {agent['eval_items']} eval items, at up to ${agent['budget_usd']:g} a search.")
            print("  An eval runs the agent's tools for real. The first search starts with `rolecast serve`.")
        else:
            print("  It has no `eval`, so it learns from live sessions alone, once they get scores.")


def _summary(configuration: "Configuration") -> dict[str, Any]:
    settings = configuration.settings
    models = {
        key: {"name": model.name, "input": float(model.price.base.input), "output": float(model.price.base.output)}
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
    return {"models": models, "agents": agents}
