"""Several people, several gateways, one palace."""

import json
import shutil
from pathlib import Path

import pytest

from tests.acceptance.test_transfer import exported, fill
from tests.described import assert_described
from tests.driver import Driver, eventually
from tests.projects import SHOP, commit, git, repository, write
from wingroom.api.search import SearchRequest
from wingroom.backends.redis_rate_limit import Throttle
from wingroom.errors import RateLimitError

QUESTIONS = [
    "how is a secret redacted",
    "reciprocal rank fusion weights",
    "what happens when a lease runs out",
    "cut markdown at its headings",
    "build the int8 onnx graph",
    "drawer_id",
    "download a model with progress",
    "purge deleted drawers",
]


def found_by_both_legs(palace, question, wing):
    """A gateway answers by keyword alone until it has loaded its model."""
    request = SearchRequest(question, wing=wing)
    eventually(lambda: not palace.client.search(request).degraded)
    return [hit.drawer_id for hit in palace.client.search(request).results]


def test_one_gateway_finds_what_the_other_took_and_ranks_as_embedded(
    palace, second, own_palace, tmp_path, wing
):
    tree = tmp_path / wing
    for package in ("drawers", "embedding", "jobs", "search", "text"):
        shutil.copytree(Path(__file__).parents[2] / "shared/wingroom" / package, tree / package)
    for each in (palace, own_palace):
        each.run("ingest", tree, "--wait", "vectors")
    firsts = shared = 0
    for question in QUESTIONS:
        team, embedded = (found_by_both_legs(each, question, wing) for each in (second, own_palace))
        firsts += team[0] in embedded[:3]
        shared += len(set(team) & set(embedded))
    # Not place for place: BM25 in the team's palace also counts the words of all its other wings.
    assert firsts >= len(QUESTIONS) - 2
    assert shared >= 7 * len(QUESTIONS)


@pytest.fixture
def clones(palace, tmp_path, wing):
    """Two people, each with a clone of one repository that the first has ingested."""
    origin = repository(tmp_path / "origin" / wing, SHOP)
    people = []
    for name in ("first", "second"):
        git(tmp_path, "clone", "-q", origin, name)
        person = palace.user(*[(wing, "writer")] * len(people))
        person.run("ingest", tmp_path / name)
        people.append((person, tmp_path / name))
    return people


def test_an_older_commit_changes_nothing_until_it_catches_up(palace, clones, wing):
    (ahead, newer), (behind, older) = clones
    commit(write(newer, {"new.md": "Only in the newer commit."}))
    ahead.run("ingest", newer)

    assert "nothing shared was changed; pull" in behind.refusal("ingest", older)
    git(older, "fetch", "-q", newer)
    assert "pull" in behind.refusal("ingest", older)
    assert "Only in the newer commit." in palace.contents(wing)

    git(older, "merge", "-q", "FETCH_HEAD")
    (older / "new.md").unlink()
    commit(older)
    assert behind.json("ingest", older)["retired"] == 1


def test_another_branch_changes_nothing_unless_forced(palace, clones, wing):
    (first, main), (second, side) = clones
    git(side, "switch", "-qc", "experiment")
    commit(write(side, {"README.md": "An experiment."}))
    assert "is on experiment" in second.refusal("ingest", side)
    assert "An experiment." not in palace.contents(wing)

    second.run("ingest", side, "--force")
    assert "An experiment." in palace.contents(wing)
    first.run("ingest", main)
    assert "An experiment." not in palace.contents(wing)


def test_folders_and_files_that_only_one_person_has_are_left_alone(palace, clones, wing):
    (first, full), (second, sparse) = clones
    first.run("ingest", write(full, {"docs/draft.md": "Not committed yet."}))
    before = palace.contents(wing)
    git(sparse, "sparse-checkout", "set", "docs")
    for path in (sparse / "docs", sparse):
        assert second.json("ingest", path)["retired"] == 0
    assert palace.contents(wing) == before


def test_gateways_share_one_count_of_a_tokens_requests(stack, wing):
    gateways = [Throttle(stack.url("redis"), 3) for _ in range(2)]

    def keep_asking():
        for number in range(7):  # enough even if a minute ends among them
            gateways[number % 2](wing)

    with pytest.raises(RateLimitError, match="requests_per_minute"):
        keep_asking()
    gateways[0](f"another{wing}")


def test_past_the_rate_limit_comes_429_with_retry_after(stack, palace):
    stores = {f"WINGROOM_{n.upper()}_URL": stack.url(n) for n in ("redis", "opensearch", "qdrant")}
    env = stores | {
        "WINGROOM_DATABASE_URL": stack.url("postgres"),
        "WINGROOM_LIMITS_REQUESTS_PER_MINUTE": "2",
    }
    user, gateway = palace.user(), palace.start("serve", "--port", 0, env=env)
    try:
        user.url = json.loads(gateway.stderr.readline())["url"]
        refused = [a for a in (user.http("GET", "/api/me") for _ in range(5)) if a.status == 429]
        with pytest.raises(RateLimitError) as raised:
            [user.client.me() for _ in range(5)]
    finally:
        gateway.terminate()
        gateway.communicate()
    assert 0 < int(refused[0].headers["Retry-After"]) <= 60
    assert_described(palace.http("GET", "/schema").body, "GET", "/api/me", refused[0])
    assert f"wait {raised.value.retry_after} s" in str(raised.value)
    assert gateway.returncode == 0


def test_an_export_goes_from_a_laptop_to_the_team_and_back_unchanged(
    palace, own_palace, shop, wing, tmp_path
):
    fill(own_palace, shop, wing)
    there = exported(own_palace, tmp_path / "laptop.jsonl", wing)
    palace.run("import", tmp_path / "laptop.jsonl")
    assert exported(palace, tmp_path / "team.jsonl", wing) == there
    with Driver(tmp_path / "another") as another:
        another.run("import", tmp_path / "team.jsonl")
        assert exported(another, tmp_path / "back.jsonl", wing) == there
