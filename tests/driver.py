"""Drives a palace as its users do: by the command, the Python client and plain HTTP."""

import http.client
import json
import os
import secrets
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import wingroom
from tests.fork_server import TIMEOUT_SECONDS, run_forked
from wingroom.api.access import NewGrant, NewToken, NewUser
from wingroom.client import Client
from wingroom.client.address import read_address
from wingroom.settings import load_settings

COMMAND = Path(sys.executable).with_name("wingroom")
IS_EARLIER_RELEASE = "site-packages" in Path(wingroom.__file__).parts  # today's runs in place


class Answer(NamedTuple):
    status: int
    body: object
    headers: http.client.HTTPMessage


class Driver:
    def __init__(self, folder, url=None, token=None, command=COMMAND):
        self.folder, self.url, self.token, self.command = folder, url, token, command
        self.env = {"WINGROOM_PALACE": str(folder)}
        if url:
            self.env |= {"WINGROOM_URL": url, "WINGROOM_TOKEN": token}
        self._clients = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        with suppress(OSError, KeyError):
            os.kill(json.loads((self.folder / "gateway.json").read_text())["pid"], signal.SIGKILL)

    @property
    def client(self):
        if not self._clients:
            self._clients.append(Client(self.folder, url=self.url, token=self.token))
        return self._clients[0]

    @property
    def address(self):
        return read_address(load_settings(self.folder))

    def configure(self, text):
        self.folder.mkdir(exist_ok=True)
        (self.folder / "config.toml").write_text(text)

    def start(self, *arguments, env=None, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE}
        environment = os.environ | self.env | (env or {})
        command = [self.command, *map(str, arguments)]
        return subprocess.Popen(command, env=environment, encoding="utf-8", **pipes | options)

    @contextmanager
    def serving(self, *flags):
        """Runs `serve`, and yields its address."""
        process = self.start("serve", "--port", 0, *flags)
        try:
            yield process.stderr.readline().split()[-1]
        finally:
            process.terminate()
            process.communicate()
        assert (process.returncode, self.address) == (0, None)

    def run(self, *arguments, code=0, stdin=None, env=None, cwd=None, cold=False, **options):
        """Runs a command to its end: forked, unless it needs an interpreter started for it.

        One that is timed must be `cold`, since a fork has its imports done, and another parent.
        """
        sets_up_python = any(name.startswith(("PYTHON", "LC_", "LANG")) for name in env or ())
        if cold or options or sets_up_python or self.command != COMMAND or IS_EARLIER_RELEASE:
            process = self.start(*arguments, env=env, cwd=cwd, **options)
            out, err = process.communicate(stdin, timeout=TIMEOUT_SECONDS)
            ran = subprocess.CompletedProcess(arguments, process.returncode, out, err)
        else:
            command = [str(word) for word in (self.command, *arguments)]
            variables = os.environ | self.env | (env or {})
            environment = {name: str(value) for name, value in variables.items()}
            ran = run_forked(command, environment, cwd or Path.cwd(), stdin)
        assert ran.returncode == code, f"{ran.stdout}\n{ran.stderr}"
        return ran

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def refusal(self, *arguments, code=1, **options):
        """The one line that a failing command prints."""
        (line,) = self.run(*arguments, code=code, **options).stderr.splitlines()
        assert line.startswith("error: ")
        return line

    def http(self, method, target, body=None, headers=None):
        if not self.url:
            self.client.model()  # starts the gateway
        url, token = (self.url, self.token) if self.url else (self.address.url, self.address.token)
        return request(
            url, method, target, body, {"Authorization": f"Bearer {token}"} | (headers or {})
        )

    def user(self, *grants, admin=False):
        """A new user, with a role for each (wing, role), at this palace's gateway."""
        name = self.client.add_user(NewUser(f"user{secrets.token_hex(4)}", admin)).name
        for wing, role in grants:
            self.client.grant(NewGrant(name, wing, role))
        token = self.client.create_token(NewToken(name)).token
        user = Driver(self.folder.with_name(name), self.url or self.address.url, token)
        user.name = name
        return user

    def contents(self, wing):
        return [drawer.content for drawer in self.client.drawers(wing, limit=1000).drawers]

    def settle(self):
        eventually(lambda: not self.client.jobs(unfinished=True))

    def kill(self):
        os.kill(self.address.pid, signal.SIGKILL)

    def files_holding(self, text):
        files = (file for file in self.folder.rglob("*") if file.is_file())
        return [file.name for file in files if text.encode() in file.read_bytes()]

    def sql(self, query, *parameters):
        with closing(sqlite3.connect(self.folder / "palace.db", timeout=30)) as db, db:
            return db.execute(query, parameters).fetchall()


def request(url, method, target, body=None, headers=None):
    encoded = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    kind = {"Content-Type": "application/json"} if encoded else {}
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)) as connection:
        connection.request(method, target, encoded, kind | (headers or {}))
        response = connection.getresponse()
        text = response.read().decode()
    is_json = response.headers.get_content_subtype().rpartition("+")[2] == "json"
    return Answer(response.status, json.loads(text) if is_json and text else text, response.headers)


def eventually(condition, seconds=120):
    """Waits for a state. The bound only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
