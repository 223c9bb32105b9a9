"""Times each command from start to exit: `python -m bench.cli`, after `make site`."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from bench.files import create_worksheet
from bench.results import QUIZ, create_result_codes

RUN_COUNT = 3
# Each command has a `{size}` in the names of its inputs.
COMMANDS = (
    "show {size}.txt",
    "link {size}.txt --base https://example.org/",
    "export {size}.txt --to scorm -o package.zip",
    "results quiz.txt {size}-codes.txt",
    "gradebook {size}-codes.txt --quiz quiz.txt --roster {size}-roster.csv",
)
PUPIL_COUNTS = {"small": 140, "large": 2000}


def write_inputs(directory: Path) -> None:
    texts = {"small.txt": "Egg\nLarva\nPupa", "large.txt": create_worksheet(), "quiz.txt": QUIZ}
    for size, pupil_count in PUPIL_COUNTS.items():
        rows = (f"2-A,{number},生徒 {number}" for number in range(pupil_count))
        texts[f"{size}-roster.csv"] = "\n".join(["class,number,name", *rows])
        texts[f"{size}-codes.txt"] = create_result_codes(pupil_count)
    for name, text in texts.items():
        (directory / name).write_text(text, "utf-8")


def measure_command(command: str, directory: Path) -> float:
    """Return the median seconds that `narabe` takes to run `command` in `directory`."""
    arguments = [Path(sys.executable).with_name("narabe"), *command.split()]
    durations = []
    for _ in range(RUN_COUNT):
        start = perf_counter()
        subprocess.run(arguments, cwd=directory, check=True, capture_output=True)
        durations.append(perf_counter() - start)
    return median(durations)


def main() -> None:
    print("| Command | 1 question or 140 codes | 100 questions or 2,000 codes |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        write_inputs(directory)
        for command in COMMANDS:
            small, large = (
                measure_command(command.format(size=size), directory) for size in PUPIL_COUNTS
            )
            print(f"| `{command.split()[0]}` | {small:.2f} s | {large:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
