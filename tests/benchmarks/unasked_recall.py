"""How often the prompt hook brings the memory that a prompt needs, and how often it brings noise.

Each model-labelled team of the reversed decisions gets two projects. Its statements are remembered
in one, and only said in the other. Every prompt is sent to the hook as the first of a new session.
"""

import argparse
import json
import resource
import secrets
import statistics
import tempfile
import tomllib
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from tests.benchmarks.measuring import print_row
from tests.benchmarks.reversed_decisions import TEAMS, in_order
from tests.driver import Driver
from tests.projects import repository
from tests.releases.installed import Release
from wingroom.agents.unasked.prompts import TITLE
from wingroom.api.conversations import Message
from wingroom.api.ingest import Source, SourcesRequest
from wingroom.api.memories import RememberRequest
from wingroom.client.ingesting import ingest
from wingroom.client.report import IngestOptions

PROMPTS = Path(__file__).with_name("prompts")
TIMED_PROMPTS = 30


def remember(client, wing, text, day):
    client.remember(RememberRequest(text, wing, at=day.isoformat()))


def say(client, wing, text, day):
    """Store a statement as a conversation's message: the user's and the agent's by turns."""
    role = "user" if day.day % 2 else "assistant"
    message = Message(role, text, day.isoformat())
    source = Source(f"{day}.jsonl", messages=[message], session_id=f"{wing}-{day}")
    client.store(SourcesRequest(wing, [source]))


def fill(palace, wing, team, store, transcripts):
    """Make a team's project and wing, and return the project's folder."""
    project = repository(palace.folder.with_name(wing), {"README.md": f"# {wing}\n"})
    ingest(palace.client, [project, *transcripts], IngestOptions(wing))
    for day, text in enumerate(in_order(team)):
        at = date(2026, 1, 1) + timedelta(days=day)
        store(palace.client, wing, text, at)
    palace.settle()
    return project


def event_of(project, prompt):
    return json.dumps({"cwd": str(project), "prompt": prompt, "session_id": secrets.token_hex(8)})


def recalled_for(palace, project, prompt):
    """Give what the hook quotes, without any suggestion to remember."""
    answer = palace.run("hook", "UserPromptSubmit", stdin=event_of(project, prompt)).stdout
    if TITLE not in answer:
        return ""
    return json.loads(answer)["hookSpecificOutput"]["additionalContext"]


def cases_of(team, prompts):
    """List each prompt with its sort, and with words that it should bring; None if nothing."""
    own = prompts["teams"][team["name"]]
    cases = [("questions", each["question"], each["new"][:40]) for each in team["reversals"]]
    cases += [("tasks", prompt, words) for prompt, words in own["tasks"]]
    cases += [("unrelated", prompt, None) for prompt in own["unrelated"]]
    return cases + [("routine", prompt, None) for prompt in prompts["routine"]]


def measure(palace, name, store, transcripts, *, verbose):
    prompts = tomllib.loads((PROMPTS / f"{name}.toml").read_text())
    outcomes = defaultdict(list)
    for team in tomllib.loads((TEAMS / f"{name}.toml").read_text())["teams"]:
        project = fill(palace, f"{team['name']}-{store.__name__}", team, store, transcripts)
        for sort, prompt, words in cases_of(team, prompts):
            text = recalled_for(palace, project, prompt)
            outcomes[sort].append(words in text if words else bool(text))
            if verbose and outcomes[sort][-1] != bool(words):
                print(f"{sort}: {prompt}\n{text}\n")
    shares = (
        f"{sort} {sum(each) / len(each):.2f} ({sum(each)} of {len(each)})"
        for sort, each in outcomes.items()
    )
    print_row(name, store.__name__, *shares)
    return project, [prompt for _, prompt, _ in cases_of(team, prompts)]


def compare_cpu(palace, project, prompts):
    """Run today's hook and 0.1.0's by turns, against one gateway."""
    drivers = {"today": palace, "0.1.0": Release("0.1.0").driver(palace.folder)}
    seconds = defaultdict(list)
    for prompt in prompts[:TIMED_PROMPTS]:
        for name, driver in drivers.items():
            before = children_cpu()
            driver.run("hook", "UserPromptSubmit", stdin=event_of(project, prompt), cold=True)
            seconds[name].append(children_cpu() - before)
    medians = (f"{name} {statistics.median(each) * 1000:.0f} ms" for name, each in seconds.items())
    print_row("the hook's CPU", *medians)


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["tuning", "held_out"])
    parser.add_argument("--model", default="standard")
    parser.add_argument(
        "--transcripts", nargs="+", type=Path, default=[], help="conversations for every wing"
    )
    parser.add_argument("--verbose", action="store_true", help="print what went wrong")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Driver(Path(folder) / "palace") as palace:
        palace.configure(f'[embed]\nmodel = "{asked.model}"\n[limits]\nrequests_per_minute = 99999')
        for name in asked.sets:
            for store in (say, remember):
                project, prompts = measure(
                    palace, name, store, asked.transcripts, verbose=asked.verbose
                )
        compare_cpu(palace, project, prompts)


if __name__ == "__main__":
    main()
