"""`funfair selftest` and `funfair calibrate`."""

import click

from funfair.daemon.cli.options import with_client
from funfair.daemon.client.blocking import Client, ClientError
from funfair.daemon.escaping import printable


@click.command()
@click.argument("device", required=False)
@with_client
def selftest(client: Client, device: str | None) -> None:
    """Check the wiring of one device, or of all, step by step."""
    devices = [device] if device else [d["name"] for d in client.call("control.Status")["devices"]]
    failed = []
    for name in devices:
        click.secho(name, bold=True)
        try:
            _converse(client, "SelfTest", name)
            click.secho("  passed", fg="green")
        except ClientError as error:
            if not error.name.endswith(("Failed", "DeviceDown")):
                raise
            failed.append(name)
            click.secho(f"  FAILED: {printable(error)}", fg="red")
    if failed:
        raise click.ClickException(f"the self-test failed for {', '.join(failed)}")


@click.command()
@click.argument("device")
@with_client
def calibrate(client: Client, device: str) -> None:
    """Measure a device on this cabinet, and store the result.

    DEVICE is accelerometer, card_reader, pump or sticks.
    """
    _converse(client, "Calibrate", device)


def _converse(client: Client, method: str, device: str) -> None:
    with Client(client.path) as listener:
        for line in listener.stream(f"workshop.{method}", device=device):
            if text := line.get("say"):  # it may quote the name that a gamepad gives itself
                click.echo(f"  {printable(text)}")
            elif text := line.get("ask"):
                answer = click.prompt(f"  {text}", "", show_default=False, prompt_suffix=" ")
                client.call("workshop.Answer", text=answer)
            elif text := line.get("confirm"):
                yes = click.confirm(f"  {text}", default=None)
                client.call("workshop.Answer", text="yes" if yes else "no")
