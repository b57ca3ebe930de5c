"""`battlekeep pair`"""

from pathlib import Path

import click

from battlekeep import options


@click.command("pair")
@click.argument("node", required=False)
@options.data
@options.option(
    "--table", "table_path", type=options.FILE, help="The table file. Default: the one the hub started with."
)
@options.option("--card", type=options.FILE, help="Also save the QR codes and short code as an SVG card to print.")
@options.option("--listener", is_flag=True, help="Print a broker URL that can only read the news of the game.")
@options.option("--reset", is_flag=True, help="First unpair every tablet, program and node.")
@options.option("--keep-nodes", is_flag=True, help="With --reset, leave the broker's passwords as they are.")
def command(
    node: str | None,
    data: Path,
    table_path: Path | None,
    card: Path | None,
    listener: bool,
    reset: bool,
    keep_nodes: bool,
) -> None:
    """Print the tablet's links, QR codes and short code, or with NODE that node's broker URL."""
    from battlekeep import pairing_codes
    from battlekeep.hub_address import HubAddress
    from battlekeep_common.protocol.names import plain_name
    from battlekeep_common.system.errors import BadInput
    from battlekeep_common.system.files import write_whole
    from battlekeep_hub.access import logins, mosquitto
    from battlekeep_hub.access.secrets import Secrets
    from battlekeep_hub.access.unpaired import UnpairedNodes
    from battlekeep_hub.table.file import TableFile

    if keep_nodes and not reset:
        raise click.UsageError("--keep-nodes goes with --reset")
    if listener and node is not None:
        raise click.UsageError("Give either NODE or --listener")
    if card and card.resolve().is_relative_to(data.resolve()) and card.suffix.lower() != ".svg":
        raise BadInput(f"{card} could be one of the hub's own files. Give --card a name that ends in .svg.")
    address = HubAddress.read(data)
    secrets = Secrets(data)
    resets_nodes = reset and not keep_nodes
    needs_logins = node is not None or listener or resets_nodes
    nodes: list[str] = []
    if needs_logins:
        hubs_table_path = Path(address.table_path) if address.table_path else None
        nodes = list(TableFile(data, table_path or hubs_table_path, fall_back=True).table.nodes)
    if node is not None and (node := plain_name(node, "node")) not in nodes:
        raise BadInput(f"The table file has no node called {node}. Its nodes are: {', '.join(nodes) or 'none'}.")

    for loss in secrets.create_missing():
        click.echo(loss, err=True)
    if reset:
        secrets.reset(keep_nodes=keep_nodes)
        click.echo("Every tablet and program is unpaired.", err=True)
    if resets_nodes:
        click.echo(
            "So is every node and listener. Give each its new URL, from `battlekeep pair NODE` or `--listener`.",
            err=True,
        )
    if needs_logins:
        mosquitto.share_logins(data, address.table, nodes)
        if not address.knows_passwords(data):
            whose = "the listener's" if listener else "each node's"
            click.echo(f"This hub's broker keeps its own passwords: give it the login in {whose} URL.", err=True)
        elif resets_nodes:
            UnpairedNodes(data).add(nodes)
    if card:
        write_whole(card, pairing_codes.card(data, address))
        if card.suffix.lower() != ".svg":
            click.echo(f"The card is an SVG file. If {card.name} does not open, end its name in .svg.", err=True)

    if node is None and not listener:
        # The installer captures this and shows it later, so the QR codes keep their colours in a pipe too.
        click.echo(pairing_codes.for_terminal(data, address), color=True)
        return
    first, *fallbacks = (
        address.node_urls(data, node) if node else address.broker_urls(data, logins.listener_of(address.table))
    )
    click.echo(first.with_secret())
    for url in fallbacks:
        click.echo(
            f"If the {'node' if node else 'listener'} cannot find {first.host}, put {url.host} in its place.", err=True
        )
