"""`login` and `logout`."""

import sys
from urllib.parse import urlsplit

import click

from wingroom.client.login import log_in, log_out
from wingroom.network import LOOPBACK
from wingroom_cli.options import chosen_palace, json_option, palace_option
from wingroom_cli.output import say, show, show_json


@click.command()
@click.argument("url")
@click.option(
    "--token", envvar="WINGROOM_TOKEN", help="Without this it is asked for, or read from stdin."
)
@palace_option
@json_option
def login(url: str, token: str | None, palace: str | None, as_json: bool) -> None:
    """Point every command at a team's gateway."""
    if token is None and sys.stdin.isatty():
        token = click.prompt("Token", hide_input=True, err=True)
    elif token is None:
        token = sys.stdin.readline()
    user = log_in(url, token, chosen_palace(palace))
    if (parts := urlsplit(url)).scheme == "http" and parts.hostname not in LOOPBACK:
        say("this address has no TLS, so the token crosses the network in the clear")
    if as_json:
        show_json(user)
    else:
        show(f"logged in to {url.rstrip('/')} as {user.name}")


@click.command()
@palace_option
@json_option
def logout(palace: str | None, as_json: bool) -> None:
    """Forget the team's gateway, and use the local palace again."""
    log_out(chosen_palace(palace))
    if as_json:
        show_json({"logged_out": True})
    else:
        show("logged out")
