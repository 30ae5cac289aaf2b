"""Checks real reports against schemas/report.schema.json and, if it is given, the official SARIF schema."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from jsonschema import FormatChecker
from jsonschema.validators import validator_for

ROOT = Path(__file__).resolve().parent.parent


def run(abide: Path, folder: Path, *arguments: str) -> str:
    return subprocess.run([abide, *arguments], cwd=folder, capture_output=True, encoding="utf-8").stdout


def furnish(abide: Path, project: Path) -> None:
    """Makes a project whose report has waived, known and fixed findings, an expired waiver and an unreadable file."""
    shutil.copytree(ROOT / "examples/shop", project)
    shutil.copy(project / "violating/checkout.bpmn", project / "gone.bpmn")
    (project / "abide.toml").write_text('rules = ["appi", "gdpr"]\nbaseline = "base.json"\n')
    run(abide, project, "check", "--format", "json", "-o", "base.json")
    (project / "gone.bpmn").unlink()
    for listed in run(abide, project, "waive").splitlines()[0:4:2]:
        grant = ["--owner", "Sales", "--reason", "Told on paper", "--expires", "2999-12-31"]
        run(abide, project, "waive", "--finding", listed.split()[0], *grant)
    waivers = project / "abide-waivers.toml"
    waivers.write_text(waivers.read_text().replace("2999", "2020", 1))
    (project / "broken.bpmn").write_text("<definitions")
    report = run(abide, project, "check", "--format", "json")
    for part in ['"waiver"', '"known"', '"fixed": [\n', '"expired"', '"error": "']:
        if part not in report:
            sys.exit(f"the sample report has no {part}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abide", type=Path, help="the program")
    parser.add_argument("--sarif", type=Path, help="sarif-schema-2.1.0.json")
    parser.add_argument("folders", type=Path, nargs="*", help="further models, which are checked against GDPR")
    options = parser.parse_intermixed_args()
    abide = options.abide.resolve()
    schemas = {"json": ROOT / "schemas/report.schema.json"} | ({"sarif": options.sarif} if options.sarif else {})
    faults = 0
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "shop")
        furnish(abide, project)
        runs = [(project, ["--repairs"]), (project, ["--lang", "de"])]
        runs += [(folder, ["--rules", "gdpr"]) for folder in options.folders]
        for name, file in schemas.items():
            schema = json.loads(file.read_text(encoding="utf-8"))
            validator = validator_for(schema)(schema, format_checker=FormatChecker())
            for folder, arguments in runs:
                report = json.loads(run(abide, folder, "check", "--format", name, *arguments))
                for error in validator.iter_errors(report):
                    print(f"{name} of {folder}: {error.json_path}: {error.message[:200]}")
                    faults += 1
    print(f"{len(schemas) * len(runs)} reports, {faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
