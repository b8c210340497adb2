"""The team's keyword stage, and its gateways under many clients, on the running stack."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from infra.stack import Stack
from tests.benchmarks.measuring import QUESTIONS, WORK, flask_tree, p95, print_row, timed
from tests.driver import Driver
from wingroom.api.search import SearchRequest
from wingroom.client import Client

WING = "crowd"


def main():
    """Searches are by keyword alone: the stand-in for Qdrant would set the pace of any other."""
    stack = Stack()
    palace = Driver(WORK / "team-client", stack.url("gateway-1"), stack.token)
    palace.run("ingest", flask_tree() / "examples", "--wing", "warm", "--wait", "vectors")
    seconds = timed(lambda: palace.run("ingest", flask_tree(), "--wing", WING, cold=True))
    print_row("ingest, until searchable by keyword", f"{seconds:.1f} s")
    palace.settle()

    def ask_all(number):
        url = stack.url(f"gateway-{number % 2 + 1}")
        with Client(palace.folder, url=url, token=stack.token) as client:
            return [
                timed(client.search, SearchRequest(q, WING, mode="keyword")) for q in QUESTIONS * 2
            ]

    for clients in (4, 1, 32):  # the first warms the servers up
        started = time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            waits = [wait * 1000 for own in pool.map(ask_all, range(clients)) for wait in own]
        rate = len(waits) / (time.perf_counter() - started)
        print_row(
            f"{clients} clients",
            f"{rate:.0f} a second",
            f"p50 {statistics.median(waits):.0f} ms",
            f"p95 {p95(waits):.0f} ms",
        )


if __name__ == "__main__":
    main()
