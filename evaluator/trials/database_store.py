"""The store of the gateway's searches, which keeps paid trials in the database."""

from collections.abc import Mapping
from dataclasses import replace

from ...config.settings import Combo, combo_key
from ...store.db.database import Database
from ...store.trials import TrialRecord, save_trials, without_long_output
from ..datasets.items import Item
from .plan import item_hash

CellKey = tuple[str, str]
"""A combo's key and an item's hash."""


class DatabaseStore:
    """Holds one search's trials, and writes each new one to the database. With no database they stay in memory."""

    def __init__(
        self, database: Database | None, records: dict[CellKey, TrialRecord], repeats: Mapping[str, int] | None = None
    ) -> None:
        """`repeats` names the items whose trials are stored beside their baselines, and under which number."""
        self._database = database
        self._records = records
        self._repeats = repeats or {}

    def __len__(self) -> int:
        return len(self._records)

    @property
    def records(self) -> list[TrialRecord]:
        """A copy, because other threads may be saving trials."""
        return list(self._records.values())

    def find(self, combo: Combo, item: str) -> TrialRecord | None:
        return self._records.get((combo_key(combo), item))

    def answer(self, combo: Combo, item: Item) -> TrialRecord | None:
        return self.find(combo, item_hash(item))

    def save(self, record: TrialRecord) -> None:
        record = replace(record, repeat=self._repeats.get(record.item_hash, record.repeat))
        self.write(record)
        if record.status != "unmeasured":
            record = without_long_output(self._database, record) if self._database else record
            self._records[combo_key(record.combo), record.item_hash] = record

    def write(self, record: TrialRecord) -> None:
        """Writes a trial to the database without making it one of this search's."""
        if self._database:
            save_trials(self._database, [record])
