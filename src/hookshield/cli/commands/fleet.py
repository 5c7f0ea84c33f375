import sys

import click

from hookshield import __version__
from hookshield.cli.fleet_output import count, split_commas
from hookshield.cli.output import format_option, print_json
from hookshield.errors import ShieldError
from hookshield.files import decode
from hookshield.fleet import founding
from hookshield.fleet.locate import decisions_for
from hookshield.fleet.policy import Policy
from hookshield.fleet.reset import reset_trust
from hookshield.workspace import Workspace


@click.group("fleet")
def command() -> None:
    """Set up and look after a fleet of repositories."""


@command.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False))
def init(folder: str) -> None:
    """Make a policy repository. Files that are there already are kept."""
    written = founding.init_policy(folder, f"hookshield=={__version__}")
    if not written:
        click.echo(f"{folder} is a policy repository already.")
        return
    click.echo(f"Made a policy repository in {folder}. Next, in it:")
    click.echo("  1. list the reviewers' ssh keys in registry.yaml")
    click.echo("  2. shield fleet add URL...")
    click.echo("  3. commit, push it to your git host, and run `shield deploy`")


@command.command()
@click.argument("given", metavar="[URL]...", nargs=-1)
@click.option(
    "--tag", "tags", multiple=True, metavar="TAG", callback=split_commas, help="Give them this tag."
)
@click.option("--branch", metavar="NAME", help="Deploy to this branch, not to the default one.")
@click.option(
    "--mode",
    type=click.Choice(["direct", "pr"], case_sensitive=False),
    help="Push to the branch (the default), or open pull requests.",
)
@click.option("--ssh", is_flag=True, help="Reach OWNER/NAME over ssh, not https.")
@format_option()
def add(
    given: tuple[str, ...], ssh: bool, output_format: str, **fields: str | tuple[str, ...] | None
) -> None:
    """Add repositories to registry.yaml.

    With no URL it reads a list from stdin: URLs, or what `gh repo list` prints.
    """
    policy, protocol = Policy.require(), "ssh" if ssh else "https"
    wanted = [founding.expand(each, protocol) for each in given if each != "-"]
    if "-" in given or not (given or sys.stdin.isatty()):
        wanted += founding.urls_in_listing(decode(sys.stdin.buffer.read()), protocol)
    if not wanted:
        raise ShieldError("no repository was named", "give URLs, or pipe in `gh repo list OWNER`")
    entry = {key: list(x) if isinstance(x, tuple) else x for key, x in sorted(fields.items()) if x}
    added = founding.add_repos(policy, wanted, entry)
    new, already = ([repo.name for repo in each] for each in (added.new, added.already))
    if added.had_credentials:
        click.echo("Credentials were left out of the URLs; use a git credential helper.", err=True)
    if output_format == "json":
        print_json({"added": new, "already_listed": already})
        return
    click.echo(f"Added {count(len(new), 'repository')}{': ' if new else ''}{', '.join(new)}")
    if already:
        click.echo(f"Listed already, and left unchanged: {', '.join(already)}")


@command.command()
@click.option("--reset", is_flag=True, help="Trust the present reviewers afresh, after a lost key.")
@format_option()
def trust(reset: bool, output_format: str) -> None:
    """Show whose approvals count here.

    After a lost key, list the new one in registry.yaml and run this with --reset in the policy
    repository, deploy, and then run it with --reset in each clone of a member.
    """
    workspace = Workspace.require()
    if reset:
        click.echo(reset_trust(workspace), err=True)
    reviewers = decisions_for(workspace).trust.reviewers
    if output_format == "json":
        print_json({"reviewers": [each._asdict() for each in reviewers]})
    else:
        click.echo(
            "\n".join(map(str, reviewers)) or "No reviewers are listed: any approval counts."
        )
