import io
from contextlib import suppress
from pathlib import Path

import click
import segno

from zdice.app import server
from zdice.app.site import Files, site_files, write_site
from zdice.charts.phone import cards_for_the_app
from zdice.cli.common import rules_options
from zdice.errors import InputError
from zdice.phrases import harmless
from zdice.rules.ruleset import RuleSet

USUAL_PORT = 8013  # always the same, as a browser keeps games under the address
WHITE, BLACK = 231, 16  # among a terminal's 256 colours, which no theme changes


@click.command()
@click.option("--lan", is_flag=True, help="Listen on the home network too, and print a QR code for a phone.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=f"Default: {USUAL_PORT}; 0 for any free one.")
@click.option("--out", metavar="DIR", help="Write static files for any HTTPS host, in place of serving them.")
@rules_options
def app(rules: RuleSet, lan: bool, port: int | None, out: str | None) -> None:
    """The phone app: best play at the table, three taps a roll.

    It holds all eight sets. --rules chooses the one offered first, or adds a house set from a file.
    """
    if out is not None and (lan or port is not None):
        raise InputError("--out writes files and serves nothing; leave out --lan and --port")
    if out in ("", "-"):
        raise InputError("--out needs a folder")
    files = site_files(rules, cards_for_the_app)
    if out is None:
        _serve(files, lan, USUAL_PORT if port is None else port)
    else:
        write_site(files, Path(out))
        megabytes = sum(map(len, files.values())) / 1e6
        click.echo(harmless(f"Wrote the app to {out} ({megabytes:.1f} MB). Put it on any HTTPS host."), err=True)


def _serve(files: Files, lan: bool, port: int) -> None:
    addresses = server.lan_addresses() if lan else []
    with server.AppServer(files, server.EVERY_NETWORK if lan else server.THIS_COMPUTER, port) as serving:
        click.echo(f"The app is at http://localhost:{serving.server_port}/")
        if links := [f"http://{address}:{serving.server_port}/" for address in addresses]:
            click.echo(f"On a phone on the same network, scan this or open {' or '.join(links)}")
            _echo_qr_code(links[0])
        else:
            click.echo("To open it on a phone, add --lan.")
        click.echo("Press Ctrl+C to stop.")
        with suppress(KeyboardInterrupt):
            serving.serve_forever()


def _echo_qr_code(link: str) -> None:
    """Its blocks are the light parts, so they are given their own colours, whatever the terminal's are."""
    segno.make(link, micro=False).terminal(drawn := io.StringIO(), compact=True)
    for line in drawn.getvalue().splitlines():
        click.secho(line, fg=WHITE, bg=BLACK)
