"""How embedding scales with workers, on the running stack: two of one thread against one."""

import re
import secrets
import shutil
import statistics
import subprocess
import time

from infra.stack import Stack
from tests.benchmarks.measuring import WORK, flask_tree, print_row
from tests.driver import Driver

RUNS = 3


def main():
    stack = Stack()
    palace = Driver(WORK / "team-client", stack.url("gateway-1"), stack.token)
    rates = {1: [], 2: []}
    for _ in range(RUNS):
        for workers in rates:
            (stack.start if workers == 2 else stack.stop)("worker-2")
            embed(palace, "tests")  # each worker loads its model
            rates[workers].append(embed(palace, "docs"))
    one, two = (statistics.median(each) for each in rates.values())
    both = f"{two:.0f} against {one:.0f} drawers/s"
    print_row("two workers against one", both, f"{two / one:.2f}x")
    if stack.qdrant_is_stand_in:
        print("Qdrant was the stand-in, whose work shared the same cores.")


def embed(palace, part):
    """Drawers a second, from all being found by keyword to all having vectors."""
    wing, tree = f"bench{secrets.token_hex(4)}", WORK / "team-tree"
    shutil.rmtree(tree, ignore_errors=True)
    subprocess.run(["git", "init", "--quiet", "--initial-branch", "main", tree], check=True)
    for number, file in enumerate(sorted((flask_tree() / part).glob("**/*.[rp][sy]*"))):
        # A new word in each paragraph, so that no stored vector can be used again.
        text = re.sub(r"(\w)([.:)]\n\n)", rf"\1 {wing[-4:]}\2", file.read_text())
        (tree / f"{number}{file.suffix}").write_text(text)
    palace.run("ingest", tree, "--wing", wing)
    started, pending = time.perf_counter(), palace.client.status().pending
    while palace.client.jobs(wing, unfinished=True):
        time.sleep(0.25)
    return pending / (time.perf_counter() - started)


if __name__ == "__main__":
    main()
