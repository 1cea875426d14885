"""Lists the combos that are barred from automatic promotion, and says when a search has passed one over."""

import json
from itertools import islice

from ...config.settings import Combo, combo_key, combo_label, in_role_order
from .search_outcome import Findings
from .segments import is_barred
from .state import Transaction
from .wording import difference

_MOST_TRIED = 2000


def barred_combos(txn: Transaction) -> list[Combo]:
    """Gives the barred combos that the config still offers, the earliest first.

    A rejection is stored as a digest. Where the state does not say of which combo, the agent's combos are tried.
    """
    state, agent = txn.state, txn.agent
    known = state.rejected | {name: json.loads(name) for name in state.barred if name.startswith("{")}
    if any(name not in known for name in state.barred):
        known |= {txn.settings.arm(txn.name, combo): combo for combo in islice(agent.rulebook.each(), _MOST_TRIED)}
    combos = {combo_key(known[name]): known[name] for name in state.barred if name in known}
    offered = (in_role_order(combo, agent.roles) for combo in combos.values() if agent.offers(combo))
    return [combo for combo in offered if combo != state.champion and is_barred(txn, state, combo)]


def passed_over(txn: Transaction, findings: Findings) -> str | None:
    """Names the barred combo that the search would have chosen, if there is one, and says how to lift its bar."""
    combo, estimate = findings.barred_best, findings.barred_estimate
    if combo is None or estimate is None or not txn.agent.offers(combo) or not is_barred(txn, txn.state, combo):
        return None
    lead = f" It is {difference(estimate, findings.estimate, txn.agent)}." if findings.estimate else ""
    return (
        f"{combo_label(combo)} would be chosen, but is barred because it was rejected or rolled back.{lead} "
        f"To let it compete again, run `{command_line('unbar', txn, combo)}`."
    )


def command_line(command: str, txn: Transaction, combo: Combo) -> str:
    """Gives what to type to apply a command to the combo."""
    pairs = ",".join(f"{role}={model}" for role, model in combo.items())
    return f"rolecast {command} {txn.name} --combo {pairs}" + (f" --segment {txn.segment}" if txn.segment else "")
