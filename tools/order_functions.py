#!/usr/bin/env python3
"""Lists the functions that ordinary checks run, which build.rs then has the linker put side by side.

Their names hold a hash that changes with the compiler, the dependencies and abide's version. After such a change, run
`cargo build --release`, this script, and the build again. It needs valgrind and nm.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import shapes

ROOT = Path(__file__).resolve().parent.parent
LIST = ROOT / "tools/first-functions.txt"
# With fewer of the listed functions than this in the program, most of the gain is gone.
LEAST_SHARE = 0.8


def without_suffix(symbol: str) -> str:
    return re.sub(r"(\.llvm\.\d+)?('\d+)?$", "", symbol)


def defined(abide: Path) -> set[str]:
    table = subprocess.run(["nm", abide], check=True, capture_output=True, text=True).stdout
    return {without_suffix(line.split()[-1]) for line in table.splitlines() if " t " in line.lower()}


def executed(abide: Path, arguments: list[str | Path], folder: Path) -> list[str]:
    profile = folder / "profile"
    options = ["--tool=callgrind", "--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile}"]
    subprocess.run(["valgrind", *options, abide, "check", *arguments], capture_output=True, cwd=folder)
    return sorted({without_suffix(line[3:]) for line in profile.read_text().splitlines() if line.startswith("fn=")})


def ordinary_checks(folder: Path) -> list[list[str | Path]]:
    """The shortest first: each needs most of what those before it do."""
    kinds = {"talk": shapes.conversation, "rules": shapes.many_rules}
    for name, write in kinds.items():
        (folder / name).mkdir()
        write(folder / name, 16)
    diagram = ROOT / "examples/shop/violating/checkout.bpmn"
    models: list[str | Path] = [diagram, "talk/model.bpmn", "rules/model.bpmn"]
    soundness: list[list[str | Path]] = [[model, "--only", "soundness"] for model in models]
    return soundness + [[model, "--only", "compliance", "--rules", "rules/own.rules"] for model in models[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abide", type=Path, nargs="?", default=ROOT / "target/release/abide")
    parser.add_argument("--check", action="store_true", help="only say whether the list still fits the program")
    options = parser.parse_args()
    abide = options.abide.resolve()
    # The C library is left where it is.
    functions = {name for name in defined(abide) if re.fullmatch(r"(_ZN|_R|_?mi_)[\w$.]+", name)}
    if options.check:
        listed = [line for line in LIST.read_text().splitlines() if not line.startswith("#")]
        share = sum(name in functions for name in listed) / len(listed)
        print(f"{share:.0%} of the functions in {LIST.name} are in the program")
        sys.exit(0 if share >= LEAST_SHARE else f"run {Path(__file__).name} to bring the list up to date")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        runs = [executed(abide, arguments, folder) for arguments in ordinary_checks(folder)]
    names = dict.fromkeys(name for run in runs for name in run if name in functions)
    LIST.write_text("".join(f"{line}\n" for line in [f"# Written by {Path(__file__).name}.", *names]))


if __name__ == "__main__":
    main()
