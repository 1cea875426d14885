"""The rows of a Parquet file, as the Hugging Face Hub publishes eval sets. It needs the extra `parquet`."""

import math
from decimal import Decimal
from pathlib import Path
from typing import Any

from ....config.errors import InputError
from ....config.text import most_unpacked, read_bytes
from ..records import RecordSet, leaves, records_of_objects

_BINARY = "<binary data>"
_BATCH_ROWS = 64


def parquet_records(path: Path) -> RecordSet:
    """A row's number stands for its line."""
    data = read_bytes(path)
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise InputError(f"{path}: reading Parquet needs pyarrow. Run `pip install 'rolecast[parquet]'`.") from None
    try:
        rows = _rows(ParquetFile(pyarrow.BufferReader(data)), most_unpacked(len(data)))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{path}: not a whole Parquet file ({str(error)[:100]}). Download it again.") from None
    if rows is None:
        raise InputError(f"{path}: it unpacks to more than {most_unpacked(len(data)) >> 20} MiB. Keep fewer rows.")
    found = records_of_objects(enumerate(map(_as_json, rows), 1), str(path))
    for record in found.records:
        for key, value in record.values.items():
            if _BINARY in leaves(value):
                record.faults[key] = f"'{key}' holds binary data, such as an image, which an agent cannot be sent."
    return found


def _rows(file: Any, most_bytes: int) -> list[dict[str, Any]] | None:
    """None if they take more bytes. The metadata counts a repeated text once, so the rows are measured too."""
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    columns = [group.column(at) for group in groups for at in range(group.num_columns)]
    if sum(column.total_uncompressed_size + 8 * column.num_values for column in columns) > most_bytes:
        return None
    rows = []
    for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
        if (most_bytes := most_bytes - batch.nbytes) < 0:
            return None
        rows += batch.to_pylist()
    return rows


def _as_json(value: Any) -> Any:
    match value:
        case dict():
            return {str(key): _as_json(each) for key, each in value.items()}
        case list() | tuple():
            return [_as_json(each) for each in value]
        case bytes():
            try:
                return value.decode()
            except UnicodeDecodeError:
                return _BINARY
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case None | str() | int():
            return value
    return str(value)
