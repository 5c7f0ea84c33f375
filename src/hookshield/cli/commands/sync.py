import click

from hookshield.cli.output import format_option, print_json
from hookshield.fleet.sync import OFFLINE, UPDATED, sync
from hookshield.workspace import Workspace


@click.command("sync")
@click.option("--quiet", "-q", is_flag=True, help="Print errors only.")
@format_option()
def command(quiet: bool, output_format: str) -> None:
    """Use the fleet's newest release here, without pulling.

    No branch or file of yours changes. Being offline is not an error.
    """
    done = sync(Workspace.require())
    in_force = f"Release {done.release} is" if done.release else "No release is"
    if output_format == "json":
        print_json(done._asdict())
    elif quiet:
        return
    elif done.state == OFFLINE:
        click.echo(f"Not synced: {done.detail}. {in_force} in force.", err=True)
    elif done.state == UPDATED:
        click.echo(f"{in_force} now in force.")
    else:
        click.echo(f"{in_force} in force; {done.detail or 'there is none newer'}.")
