"""How long `--help` takes for each command, beside a Python that does nothing: python benchmarks/startup.py"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import typer

from rolecast.cli.main import app

AIM_S, RUNS = 0.3, 9


def measure(command: list[str]) -> tuple[float, float]:
    """Median seconds on the clock and of CPU. A first run, which writes the bytecode, does not count."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    clock, cpu = [], []
    for _ in range(RUNS + 1):
        started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        clock.append(time.perf_counter() - started)
        cpu.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)
    return median(clock[1:]), median(cpu[1:])


def main() -> None:
    group: Any = typer.main.get_command(app)
    program = str(Path(sys.executable).with_name("rolecast"))
    commands = [[sys.executable, "-c", "pass"], [program, "--help"]]
    commands += [[program, name, "--help"] for name in group.commands]
    print(f"{'':<28}{'clock':>7}{'CPU':>9}")
    for command in commands:
        clock, cpu = measure(command)
        label = " ".join([Path(command[0]).name, *command[1:]])
        print(f"{label:<28}{clock:>5.3f} s{cpu:>7.3f} s{f'  over the aim of {AIM_S} s' * (clock > AIM_S)}")


if __name__ == "__main__":
    main()
