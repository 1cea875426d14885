"""Finds room for what stays parsed of a request while its model answers. For most calls, nothing does."""

from ...config.settings import Candidate
from ..errors import ApiError
from ..json_size import parsed_size
from ..memory import MIB, current_share, overloaded
from ..protocols.base import Request

_USUAL_BYTES = 2048
"""Whatever so small a body grows to is within what every call counts as."""
_LITELLM_COPIES, _ADVISOR_COPIES = 5, 2


def parsed_memory(request: Request, candidate: Candidate) -> int:
    """In bytes, beyond the copies of its body that every call holds."""
    fields = request.fields
    if request.size <= _USUAL_BYTES:
        return 0
    if candidate.protocol == "litellm" or candidate.advisor:
        copies = _LITELLM_COPIES if candidate.protocol == "litellm" else _ADVISOR_COPIES
        return copies * sum(parsed_size(bytes(field)) for field in fields.values())
    if request.endpoint.repeats_settings and not request.endpoint.is_spoken_by(candidate):
        # The translation keeps them, to write them into the reply.
        return sum(parsed_size(bytes(field)) for name, field in fields.items() if name != "input")
    return 0


async def hold_more(size: int, candidate: Candidate) -> None:
    """Adds to the current request's memory. Raises `ApiError` if there is no room soon, or if there never could be."""
    if (share := current_share.get()) is None:
        return
    size += share.size_of("request")
    if candidate.protocol == "litellm" and size > share.limits.in_flight_mb * MIB:
        message = (
            f"litellm would take about {size // MIB} MiB to carry this body to model '{candidate.key}'. Send a smaller "
            "one, or raise `limits.in_flight_mb` together with the worker's memory."
        )
        raise ApiError(413, "request_too_large", message)
    if not await share.wait_for("request", size):
        raise overloaded()
