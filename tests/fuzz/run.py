"""Fuzzes one of the targets with atheris: python tests/fuzz/run.py TARGET FOLDER [libFuzzer's options]

FOLDER keeps the corpus from run to run. The first input that fails in each new way is saved there, and the run goes on.
With `--growth SECONDS` in place of the options, it repeats pieces of that corpus to find time that grows too fast.
"""

import gc
import json
import re
import sys
import time
import traceback
from contextlib import nullcontext, suppress
from pathlib import Path
from random import Random

import atheris

ROOT = Path(__file__).parents[2]
sys.path += [str(ROOT / "tests"), str(ROOT / "benchmarks")]
with nullcontext() if "--growth" in sys.argv else atheris.instrument_imports(include=["rolecast", "json_repair"]):
    from targets import TARGETS

    from rolecast.config.errors import InputError

ODD_VALUES = [
    *(
        "null",
        "true",
        "0",
        "-1",
        "0.5",
        "1e999",
        "9" * 400,
        '"' + "9" * 4400 + '"',
        '""',
        '" "',
        '"\\ud83d"',
        '"\\u0000"',
    ),
    *('"²"', "[]", "{}", "[null]", "[[]]", "[{}]", '["a","b"]', "[" * 450 + "]" * 450, '{"a":' * 450 + "1" + "}" * 450),
]
VALUE_START = re.compile(r"(?:[:\[{,]|- ) *")
SMALL, LARGE = 8_000, 80_000


def words_in(folder):
    """The names that the code looks for, which random bytes would hardly spell."""
    source = "".join(path.read_text() for path in (ROOT / folder).rglob("*.py"))
    return sorted(
        {json.dumps(word) for word in re.findall(r'(?<=")[\w.-]{2,40}(?=")|(?<=^    )\w+(?=: )', source, re.M)}
    )


def mutate(data, most, seed):
    """Half of the time, replaces a whole key or value, so that JSON and YAML stay well-formed."""
    random, text = Random(seed), data.decode("latin-1")
    starts = [found.end() for found in VALUE_START.finditer(text)]
    if not starts or random.random() < 0.5:
        return atheris.Mutate(data, most)
    start, other = random.choice(starts), random.choice(starts)
    old, word = value_at(text, start), random.choice(words)
    odd = random.choice(ODD_VALUES).encode().decode("latin-1")
    new = random.choice([odd, odd, word, value_at(text, other), f"[{old}]", f"{{{word}:{old}}}"])
    if text.startswith(":", start + len(old)):
        new = random.choice([word, f"{word}:{new},{old}"])
    return (text[:start] + new + text[start + len(old) :]).encode("latin-1")[:most]


def value_at(text, start):
    with suppress(ValueError, RecursionError):
        return text[start : json.JSONDecoder().raw_decode(text, start)[1]]
    return re.match(r"[^,:}\]\n]*", text[start:])[0]


def attempt(data):
    """The seconds that the target took."""
    start = time.process_time()
    try:
        target.run(data)
    except InputError:
        pass
    except Exception as error:
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if ".venv" not in frame.filename]
        last = [frame for frame in own if frame.filename.startswith(str(ROOT))][-1]
        kind = re.sub(r"\W", "-", str(error)[:60]) if isinstance(error, AssertionError) else type(error).__name__
        report(f"{Path(last.filename).stem}-{last.lineno}-{kind}", data, ascii(error)[:300])
    return time.process_time() - start


def report(kind, data, detail):
    if kind not in reported:
        reported.add(kind)
        (folder / kind).write_bytes(data)
        print(f"FINDING {folder / kind}: {detail}", flush=True)


def check_growth(seconds):
    random, inputs, runs = Random(), [path.read_bytes() for path in corpus.iterdir()], 0
    gc.freeze()  # A collection of all that was imported would look like a slow input.
    deadline = time.process_time() + seconds
    while time.process_time() < deadline:
        data, runs = random.choice(random.choice([inputs, seeds])), runs + 1
        at = random.randrange(len(data))
        piece = random.choice(
            [data[at : at + random.randint(1, 4)], data[at : at + random.randint(5, 80)], b" ", b"\n"]
        )
        small, large = (data[:at] + piece * (size // len(piece)) + data[at:] for size in (SMALL, LARGE))
        if (short := attempt(small)) > 0.004 and (long := attempt(large)) > 30 * short:
            report(f"slow-{piece[:8].hex()}", large, f"{short:.3f} s, then {long:.2f} s with ten times {piece!r}")
    print(f"Done {runs} runs")


name, folder, *options = sys.argv[1:]
target, folder, reported = TARGETS[name], Path(folder, name), set()
words, seeds, corpus = words_in(target.source), list(target.seeds()), folder / "corpus"
corpus.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(seeds):
    (corpus / f"seed-{number}").write_bytes(seed)
if options[:1] == ["--growth"]:
    check_growth(float(options[1]))
else:
    usual = ["-max_len=16384", "-len_control=0", "-timeout=10", f"-artifact_prefix={folder}/"]
    atheris.Setup(
        [sys.argv[0], str(corpus), *usual, *options], lambda data: attempt(data) and None, custom_mutator=mutate
    )
    atheris.Fuzz()
