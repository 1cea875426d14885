"""The whole config file, and the keys of the gateway itself."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ..values import (
    BaseUrl,
    Count,
    Expanded,
    ModelKey,
    Name,
    NonNegative,
    Period,
    Text,
    Url,
    VariableName,
)
from .agents import Agent
from .models import Model, Provider
from .section import Section, as_list


class Admin(Section):
    """A person or a program with admin keys of its own. Its name stands in the events of its orders."""

    keys_env: VariableName
    """The variable that holds its keys, separated by commas."""
    read_only: bool = False
    """Whether it may only look: it cannot give orders, label or erase sessions, or reload the config."""
    agents: Annotated[tuple[Text, ...], Field(min_length=1), BeforeValidator(as_list)] = ()
    """The only agents that it may see and steer. If unset, all."""


def _admin_entries(value: Any) -> Any:
    # The value is not echoed: it may be a key that was pasted in place of the entry.
    if not isinstance(value, dict) or not all(isinstance(each, dict) for each in value.values()):
        raise ValueError("expected a name and a variable for each admin, such as `ops: {keys_env: OPS_KEYS}`")
    return value


class Auth(Section):
    """The keys that open the gateway."""

    client_keys_env: VariableName | None = None
    """The variable that holds the keys for `/v1`, separated by commas."""
    admin_keys_env: VariableName | None = None
    """The variable that holds the keys for `/api`, separated by commas. They have no name, and may do everything."""
    admins: Annotated[dict[Name, Admin], BeforeValidator(_admin_entries)] = {}
    """Keys for `/api` that have a name, and may be read-only or limited to agents."""

    @property
    def admin_variables(self) -> dict[tuple[str, ...], str]:
        """The variables that hold admin keys, by where they are named in this section."""
        unnamed: dict[tuple[str, ...], str] = {("admin_keys_env",): self.admin_keys_env} if self.admin_keys_env else {}
        return unnamed | {("admins", name, "keys_env"): admin.keys_env for name, admin in self.admins.items()}


class Alerts(Section):
    """The webhook that is told of regressions and decisions."""

    webhook: Url | None = None
    """An address that gets a POST for each important event, in Slack's format. Give it as `${VARIABLE}`."""


class Prices(Section):
    """The settings for downloading list prices."""

    refresh: Period | None = None
    """How often litellm's price table is downloaded. If unset, list prices are those of the installed litellm."""
    url: Url = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json"
    """Where the table is downloaded from."""


class Limits(Section):
    """The limits on requests to the gateway, and on providers' replies."""

    body_mb: Annotated[Count, Field(ge=1)] = 64
    """The largest request, in MiB."""
    requests_per_second: Annotated[NonNegative, Field(gt=0)] = 5000
    """The rate limit for each client key, in each gateway process. Bursts of twice as many requests pass."""
    searches: Annotated[Count, Field(ge=1)] = 4
    """How many agents' searches and rechecks run at once, each in a process of its own. The others wait in turn."""
    in_flight_mb: Annotated[Count, Field(ge=1)] = 512
    """The memory for the calls under way in each gateway process, in MiB. Beyond it a call waits, and then gets 503."""
    connections: Annotated[Count, Field(ge=1)] = 10_000
    """The most open connections from clients, in each gateway process."""
    client_timeout: Period = 50
    """A client that stops sending its request, or reading its reply, is dropped after this long."""
    reply_mb: Annotated[Count, Field(ge=1)] = 160
    """The largest reply of a provider, in MiB. For a translated reply that is not streamed, it is a quarter of this."""
    event_mb: Annotated[Count, Field(ge=1)] = 32
    """The largest event of a stream, and the most text in it, in MiB. A translated stream gets a quarter of this."""
    reply_timeout: Period = 4 * 3600
    """The longest that a reply may take from start to end, unless its model's `timeout` is longer."""


class Traces(Section):
    """The settings for storing and erasing calls."""

    content: Literal["none", "judged", "all"] = "judged"
    """Whose prompts and replies are stored: `none`, those of `judged` sessions, or `all`."""
    content_retention: Period = 30 * 86400
    """Prompts, replies and the judge's reasons are erased after this long."""
    retention: Period | None = None
    """Calls are deleted at this age, and sessions once quiet for this long and for `pin_ttl`. If unset, both stay."""


class Telemetry(Section):
    """The settings for logs and OpenTelemetry."""

    log_format: Literal["text", "json"] = "text"
    """`text`, or `json` for one object a line. A change needs a restart."""
    log_calls: bool = False
    """Whether each call gets a line in the log. Failed calls are logged anyway, or counted if there are many."""
    otlp_endpoint: Url | None = None
    """An OpenTelemetry collector's OTLP/HTTP address, which gets a span for each call. A change needs a restart."""


class File(Section):
    """The whole config file."""

    database: Expanded = "sqlite:///rolecast.db"
    """`sqlite:///PATH` or `postgresql://…`. A change needs a restart."""
    public_url: BaseUrl | None = None
    """The gateway's address as a `url:` agent reaches it. Defaults to the address that it listens on."""
    auth: Auth = Auth()
    """Keys for the gateway itself. Optional on loopback."""
    limits: Limits = Limits()
    """Limits on requests, replies, memory and the number of searches that run at once."""
    traces: Traces = Traces()
    """What is stored of calls, and for how long."""
    telemetry: Telemetry = Telemetry()
    """Logs and OpenTelemetry."""
    alerts: Alerts = Alerts()
    """Where regressions and decisions are announced."""
    prices: Prices = Prices()
    """Where list prices come from."""
    providers: dict[Text, Provider] = {}
    """The servers that models run on."""
    models: Annotated[dict[ModelKey, Model], Field(min_length=1)]
    """The candidates: each is a model and its settings."""
    agents: Annotated[dict[Name, Agent], Field(min_length=1)]
    """The agents whose roles are routed."""
