"""Starts `abide serve` on loopback, posts checks to it, and gives their rate, CPU time and memory. It needs Linux.

No two requests hold the same model. By default every label differs too, so that nothing parsed earlier is of use.
"""

import argparse
import http.client
import itertools
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 10
WARM_UP = 200
# The end of a name in BPMN, and of a numbered step.
LABEL_END = re.compile(rb'( name="[^"]*[^"?])(?=\??")|^(\s*(?:- )?\d\w*\. (?!Resume).*\w)(?=\.\s*$)', re.MULTILINE)


def variant(model: bytes, number: int, labels: int) -> bytes:
    """The model with a number after its first labels, or after all for 0."""
    return LABEL_END.sub(lambda label: label[0] + b" %d" % number, model, count=labels)


def usage(process: int) -> tuple[float, float]:
    """Seconds of CPU so far, and resident megabytes."""
    fields = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def post(port: int, path: str, bodies: list[bytes]) -> list[float]:
    """One client, on one connection. Gives the seconds that each answer took."""
    connection, waits = http.client.HTTPConnection("127.0.0.1", port, timeout=60), []
    for body in bodies:
        started = time.perf_counter()
        connection.request("POST", path, body)
        response = connection.getresponse()
        report = response.read()
        if response.status != 200 or response.getheader("abide-exit-code") == "2" or b'"verdict": "unknown"' in report:
            sys.exit(f"no full report: {response.status} {report[:500]!r}")
        waits.append(time.perf_counter() - started)
    connection.close()
    return waits


def measure(options: argparse.Namespace, process: int, port: int) -> None:
    model, numbers = options.model.read_bytes(), itertools.count(1)
    path = "/v1/check?" + urlencode({"name": options.model.name} | ({"rules": options.rules} if options.rules else {}))

    def load(count: int) -> tuple[float, list[float]]:
        bodies = [variant(model, next(numbers), options.labels) for _ in range(count)]
        shares = [bodies[client :: options.clients] for client in range(options.clients)]
        started = time.perf_counter()
        with ThreadPoolExecutor(options.clients) as clients:
            waits = [wait for own in clients.map(lambda share: post(port, path, share), shares) for wait in own]
        return time.perf_counter() - started, waits

    load(WARM_UP)
    cpu_before, elapsed, waits = usage(process)[0], 0.0, list[float]()
    for _ in range(ROUNDS):
        seconds, more = load(options.requests // ROUNDS)
        elapsed, waits = elapsed + seconds, waits + more
        print(f"{len(waits):6} requests  {len(more) / seconds:6.0f} a second  {usage(process)[1]:6.1f} MB", flush=True)
    waits.sort()
    cpu = (usage(process)[0] - cpu_before) / len(waits)
    print(f"{len(waits) / elapsed:.0f} checks a second, {1000 * cpu:.2f} ms of the server's CPU each")
    median, slow = waits[len(waits) // 2], waits[-len(waits) // 100]
    print(f"answered in {1000 * median:.1f} ms, 99 in 100 within {1000 * slow:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abide", type=Path, help="the program, from a release build")
    parser.add_argument("--model", type=Path, default=ROOT / "examples/shop/violating/checkout.bpmn")
    parser.add_argument("--rules", default="appi", help="shipped regulations with commas between them, or ''")
    parser.add_argument("--labels", type=int, default=0, help="how many labels differ each time; 0 for all")
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--clients", type=int, default=4)
    options = parser.parse_args()
    if variant(options.model.read_bytes(), 1, options.labels) == options.model.read_bytes():
        sys.exit("the model has no label to vary")
    with subprocess.Popen([options.abide, "serve", "--no-workbench", "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            address = re.search(rb"127\.0\.0\.1:(\d+)", server.stdout.readline() if server.stdout else b"")
            if not address:
                sys.exit("the server did not start")
            measure(options, server.pid, int(address[1]))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
