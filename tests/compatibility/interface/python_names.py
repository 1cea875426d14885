"""Describes what rolecast.client, rolecast.evaluator, rolecast.bandit and rolecast.agentopt export."""

import inspect
import warnings
from importlib import import_module

from .facts import REQUIRED

_ROLES = {"planner": ["a", "b", "c"], "solver": ["a", "b", "c", "d"]}
_PRICES = {"a": (1, 1), "b": (2, 2), "c": (3, 3), "d": (4, 4)}
_ITEMS = range(40)
_PROTOCOLS = ("__enter__", "__exit__", "__aenter__", "__aexit__", "__call__")
_MADE_BY_ROLECAST = ("Session", "Selection")
"""Users get these from a function, so their constructors are not public."""

# The options and defaults of docs/search.md. `initial_items` is a tenth of the items.
_SELECTORS = {
    "shared-elimination": {},
    "brute-force": {},
    "random": {"fraction": 0.25},
    "arm-elimination": {"initial_items": 4, "growth": 2, "confidence": 1},
    "epsilon-lucb": {"epsilon": 0.01, "initial_items": 4, "confidence": 1},
    "threshold-elimination": {"threshold": 0.75, "initial_items": 4, "confidence": 1},
    "hill-climbing": {"climbs": 3, "max_steps": 20},
    "bayesian": {"initial_combos": 5, "iterations": 20},
    "matrix-ucb": {"exploration": 1, "fraction": 0.2},
    "llm-proposal": {"max_combos": 12},
}
_SEARCH_OPTIONS = {
    "cost_weight": 1,
    "latency_weight": 1,
    "tolerance": 0.1,
    "min_score": 0.1,
    "max_cost_usd": 1,
    "max_latency_s": 1,
    "rules": {"same": [["planner", "solver"]]},
    "families": {"b": "a"},
    "selector": "random",
    "selector_options": {},
    "seed": 1,
    "batch_size": 2,
}


def describe():
    found = {}
    for package in ("rolecast.client", "rolecast.evaluator", "rolecast.bandit", "rolecast.agentopt"):
        module = import_module(package)
        found[package] = {f"exports {name}" for name in module.__all__}
        for name in module.__all__:
            exported = getattr(module, name)
            if name not in _MADE_BY_ROLECAST:
                found[f"{package}.{name}()"] = _signature(exported)
            if inspect.isclass(exported):
                found |= _members(f"{package}.{name}", exported)
    return found | _instances() | {f"selector {name}": _selector(name) for name in _SELECTORS}


def _signature(function):
    facts = {"is async" if inspect.iscoroutinefunction(function) else "is sync"}
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        name, kind = parameter.name, parameter.kind
        if name == "self":
            continue
        if kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue  # What a `**options` takes is tried out instead.
        if kind is not parameter.KEYWORD_ONLY:
            facts.add(f"{name} is positional argument {place}")
        if kind is not parameter.POSITIONAL_ONLY:
            facts.add(f"{name} is a keyword")
        required = parameter.default is parameter.empty
        facts.add(name + REQUIRED if required else f"{name} defaults to {parameter.default!r}")
    return facts


def _members(subject, cls):
    found = {subject: {"is an Exception"} if issubclass(cls, Exception) else set()}
    for name, member in inspect.getmembers(cls):
        if name.startswith("_"):
            continue
        if inspect.isfunction(member):
            found[f"{subject}.{name}()"] = _signature(member)
    return found


def _instances():
    """Attributes are read from real objects, so it does not matter whether they are properties or fields."""
    from rolecast.bandit import Objective, Search
    from rolecast.client import ReportError, role, session
    from rolecast.evaluator import ModelSelector

    def selector(models, **options):
        return ModelSelector(lambda combo, text: text, models, "exact", [("a", "a")], cache=False, **options)

    search = Search(_ROLES, _ITEMS, _PRICES, budget_usd=1)
    trial = search.ask()[0]
    search.tell(trial.combo, trial.item, score=1, cost_usd=0.01, latency_s=1)
    search.budget_usd = 2
    with warnings.catch_warnings(action="ignore"):  # It warns that this agent calls no model.
        selection = selector({"solver": ["a"]}, prices=_PRICES, progress=False).select_best()
    objects = {
        "a Search": search,
        "a Trial": trial,
        "an Estimate": search.estimates()[0],
        "an Objective": Objective(),
        "a Selection": selection,
        "a ReportError": ReportError("Refused.", 404, "session_not_found"),
        "what session() returns": session("research"),
        "what role() returns": role("solver"),
    }
    found = {subject: _attributes(each) for subject, each in objects.items()}
    found["ModelSelector's search options"] = {
        f"takes {name}" for name, value in _SEARCH_OPTIONS.items() if _works(selector, _ROLES, **{name: value})
    }
    return found


def _attributes(instance):
    facts = {f"has {name}" for name in _PROTOCOLS if hasattr(instance, name)}
    for name in set(dir(instance)) - set(dir(Exception)):
        if not name.startswith("_"):
            value = getattr(instance, name)
            facts.add(f"has {name}")
            kinds = {"callable": callable(value), "a number": isinstance(value, int | float)}
            kinds |= {f"a {kind.__name__}": isinstance(value, kind) for kind in (str, list, dict)}
            facts |= {f"{name} is {kind}" for kind, holds in kinds.items() if holds}
    return facts


def _selector(name):
    from rolecast.bandit import Search

    def search(spelling=name, **options):
        if name == "llm-proposal":
            options["propose"] = lambda roles: [{"planner": "a", "solver": "b"}]
        return Search(_ROLES, _ITEMS, _PRICES, selector=spelling, selector_options=options)

    defaults = _SELECTORS[name]
    facts = {f"is named {each}" for each in (name, name.upper().replace("-", "_")) if _works(search, each)}
    facts |= {f"takes {option}" for option, value in defaults.items() if _works(search, **{option: value})}
    if defaults and _works(search, **defaults) and _trials(search()) == _trials(search(**defaults)):
        facts.add(f"runs the same trials with no options as with {defaults}")
    return facts


def _trials(search):
    asked = []
    while trials := search.ask():
        for trial in trials:
            skill = sum(_PRICES[model][0] for model in trial.combo.values())
            search.tell(trial.combo, trial.item, score=float(trial.item % 8 < skill), cost_usd=0.01)
            asked.append((trial.combo, trial.item))
    return asked


def _works(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except (TypeError, ValueError):
        return False
    return True
