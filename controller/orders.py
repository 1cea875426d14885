"""What an operator can ask for. Each either changes the state or raises `Refusal`. No I/O."""

from ..config.references import combo_problems
from ..config.settings import Combo, combo_key, combo_label
from ..router.refusal import Refusal
from .promotion import crown, dismiss
from .state import Turn, is_paused


def reselect(turn: Turn, discarded: bool = False) -> None:
    if turn.agent.eval is None:
        raise _conflict(f"Agent '{turn.name}' has no eval set to search with. Add `eval` to it in the config.")
    if is_paused(turn.state, turn.agent):
        raise _conflict(f"Agent '{turn.name}' is frozen or on `hold`. Unfreeze it, or remove `hold`, first.")
    if discarded:
        dismiss(turn, "its evidence was discarded")
    if discarded or not turn.state.search:
        turn.state.due.append("request")


def promote(turn: Turn, combo: Combo | None) -> None:
    """With no combo, approves the challenger."""
    _check_not_held(turn)
    if combo is None:
        if turn.state.challenge is None:
            raise _conflict('There is no challenger to approve. Name a combo: {"combo": {"<role>": "<model>"}}.')
        combo = turn.state.challenge.combo
    if problems := [problem.message for problem in combo_problems(turn.agent, combo)]:
        raise Refusal(400, "invalid_request", " ".join(problems), "combo")
    if combo != turn.state.champion:
        crown(turn, {role: combo[role] for role in turn.agent.roles}, "An operator promoted it.", by="operator")


def reject(turn: Turn) -> None:
    if turn.state.challenge is None:
        raise _conflict("There is no challenger to reject.")
    dismiss(turn, "an operator rejected it", bar=True)


def rollback(turn: Turn, evict: bool) -> None:
    _check_not_held(turn)
    state, restored = turn.state, None
    while state.former and restored in (None, state.champion):
        restored = turn.agent.carried_over(state.former.pop())
    if restored is None or restored == state.champion:
        raise _conflict("There is no earlier champion whose models are still in the config. Promote a combo instead.")
    dismiss(turn, "the champion was rolled back")
    previous, state.champion = state.champion, restored
    state.barred = [*(key for key in state.barred if key != combo_key(restored)), combo_key(previous)]
    if evict:
        state.evicted[combo_key(previous)] = turn.version
    sessions = "Its open sessions move too." if evict else "Its open sessions keep it."
    message = f"{combo_label(restored)} is the champion again: an operator rolled back {combo_label(previous)}."
    turn.note("rolled_back", f"{message} {sessions}", combo=restored, previous=previous, evict=evict)


def freeze(turn: Turn) -> None:
    if not turn.state.frozen:
        turn.state.frozen = True
        turn.note("frozen", "An operator froze the agent: new sessions get the champion, and nothing is searched.")


def unfreeze(turn: Turn) -> None:
    if turn.state.frozen:
        turn.state.frozen = False
        turn.note("unfrozen", "An operator unfroze the agent.")


def _check_not_held(turn: Turn) -> None:
    if turn.agent.hold is not None:
        raise _conflict(f"`hold` in the config overrules the champion of '{turn.name}'. Change or remove it there.")


def _conflict(message: str) -> Refusal:
    return Refusal(409, "conflict", message)
