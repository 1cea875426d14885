"""`rolecast judge`: its options, and the calls that it pays for."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....config.errors import InputError, suggest
from ...options import DEFAULT_CONFIG, AgentArgument, ConfigOption, JsonOption, one_agent, print_json

if TYPE_CHECKING:
    from ....config.schema import Judge
    from ....config.settings import Settings
    from ....controller.review.rejudging import Rejudging, Wanted
    from ....store.db.database import Database

_NOTHING_KNOWN = (
    "No session of {} has a true score to check a judge against. Label some under Review in the dashboard, "
    "or bring in scored sessions with `rolecast import`."
)


def judge(
    agent: AgentArgument = None,
    rubric: Annotated[str | None, typer.Option(help="A rubric to try. Default: the config's.")] = None,
    rubric_file: Annotated[Path | None, typer.Option(help="A text file that holds the rubric to try.")] = None,
    model: Annotated[str | None, typer.Option(help="A key of `models` to try. Default: the config's judge.")] = None,
    budget_usd: Annotated[
        float, typer.Option(min=0, max=1e9, help="The most to spend. With 0, only stored verdicts are shown.")
    ] = 2.0,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Check the judge against the sessions that you labelled.

    It can also try another rubric or model on them. It needs no running gateway.
    """
    from msgspec import to_builtins

    from ....config.load import load
    from ....config.prices import NANO
    from ....controller.jobs.prices import stored_prices
    from ....controller.review.comparison import JudgeComparison
    from ....store.db.schema import open_to_read
    from .view import JudgeReport, JudgeSetup, show

    if not budget_usd >= 0:
        raise InputError("--budget-usd must be a number of dollars, such as 2.")
    settings = load(config, stored_prices)
    name = one_agent(agent, settings.agents)
    present, tried = settings.agents[name].judge, _tried(settings, name, _rubric(rubric, rubric_file), model)
    with open_to_read(settings.database) as database:
        comparison = JudgeComparison(database, settings, name, present, tried)
        done = _ask(database, settings, name, comparison.wanted(), round(budget_usd * NANO))
        if not (sources := list(comparison.checks())):
            raise InputError(_NOTHING_KNOWN.format(name))
    if done.problem and not any(each.combos for each in sources):
        raise InputError(f"No session got a verdict: {done.problem}. `rolecast check` tries the model.")
    old, new = (each and JudgeSetup(each.model, each.rubric) for each in (present, tried))
    report = JudgeReport(name, old, new, sources, done.asked, done.spent_nano / NANO, done.is_over_budget, done.problem)
    if as_json:
        print_json(to_builtins(report))
    else:
        show(report)


def _rubric(text: str | None, path: Path | None) -> str | None:
    from ....config.text import read_text

    if text is not None and path is not None:
        raise InputError("Give --rubric or --rubric-file, not both.")
    rubric = read_text(path).strip() if path else text
    if rubric is not None and not rubric.strip():
        raise InputError(f"{path or '--rubric'} is empty. Write what the judge should score a session on.")
    return rubric


def _tried(settings: "Settings", name: str, rubric: str | None, model: str | None) -> "Judge | None":
    """None if it would be the present judge."""
    from ....config.embeddings import embedding_keys
    from ....config.schema import Judge

    present = settings.agents[name].judge
    if model is not None and model not in settings.models:
        raise InputError(f"--model: '{model}' is not a key of `models`. {suggest(model, settings.models)}")
    if model in embedding_keys(settings):
        raise InputError(f"--model: '{model}' makes embeddings, and cannot judge. Name a chat model.")
    if not (key := model or (present and present.model)):
        raise InputError(f"{name} has no `judge` in the config. Add one, or name a model to try with --model.")
    tried = present or Judge(model=key)
    if rubric is not None and rubric.strip() != tried.rubric.strip():
        tried = tried.model_copy(update={"rubric": rubric})
    tried = tried.model_copy(update={"model": key})
    return None if tried == present else tried


def _ask(
    database: "Database", settings: "Settings", name: str, wanted: "list[Wanted]", budget_nano: int
) -> "Rejudging":
    import asyncio
    import time

    from ....controller.review.rejudging import Rejudging
    from ....router.upstream.client import Upstream
    from ....store.calls import Call, save_calls
    from ...interruption import run_interruptibly
    from ...progress import Progress

    if wanted and settings.traces.content == "none":
        raise InputError("`traces.content` is none, so no session's text may be read. Set it to its default.")

    async def work(progress: Progress) -> Rejudging:
        async def record(call: Call) -> None:
            await asyncio.to_thread(save_calls, database, [call])
            progress.update(f"Judged {rejudging.asked} of {len(wanted)}", rejudging.asked / len(wanted))

        upstream = Upstream(cut_off=lambda call: save_calls(database, [call]))
        rejudging = Rejudging(database, upstream, name, time.time, record, budget_nano)
        try:
            await rejudging.run(wanted)
        finally:
            await upstream.close()
        return rejudging

    with Progress("Judging") as progress:
        return run_interruptibly(work(progress))
