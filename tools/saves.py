"""Serves a copy of a folder, saves one of its models again and again, and times how soon the page would be told."""

import argparse
import http.client
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from load import usage, variant

SAVES = 20
# Long enough for the server to be idle again, in seconds.
PAUSE = 0.3


def measure(model: Path, process: int, port: int, token: str) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)

    def news(revision: str) -> str:
        connection.request("GET", f"/api/state?after={revision}", headers={"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        state, newer = response.read(), response.getheader("etag", "").strip('"')
        if response.status != 200 or newer == revision or b'"faults":[]' not in state:
            sys.exit(f"no new verdicts: {response.status} {state[-500:]!r}")
        return newer

    revision, text, waits = news(""), model.read_bytes(), []
    first = usage(process)[0]
    for number in range(SAVES):
        time.sleep(PAUSE)
        started = time.perf_counter()
        model.write_bytes(variant(text, number, 1))
        revision = news(revision)
        waits.append(1000 * (time.perf_counter() - started))
    cpu, memory = usage(process)
    print(f"first check: {first:.2f} s of CPU; {memory:.0f} MB")
    print(f"each save: median {statistics.median(waits):.0f} ms, longest {max(waits):.0f} ms")
    print(f"           {1000 * (cpu - first) / SAVES:.0f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abide", type=Path, help="the program, from a release build")
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", type=Path, help="from that folder")
    parser.add_argument("--rules", action="append", default=[])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(options.folder, Path(scratch, "project"), copy_function=shutil.copyfile))
        command = [options.abide, "serve", "--port", "0", copy, *(f"--rules={name}" for name in options.rules)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r":(\d+)/#token=(\S+)", server.stdout.readline() if server.stdout else "")
                if not address:
                    sys.exit("the server did not start")
                measure(copy / options.model, server.pid, int(address[1]), address[2])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
