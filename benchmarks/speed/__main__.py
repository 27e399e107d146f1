"""Times every feature through each way in, then the whole stack's targets. All is synthetic.

python -m benchmarks.speed [small] [large] [tenfold] [targets] [--seed SEED] [--processor]
"""

import secrets

import click

from benchmarks.speed import targets
from benchmarks.speed.features import SIZES, Round
from benchmarks.speed.stack import running

PARTS = [*SIZES, "targets"]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", default=lambda: secrets.token_hex(3), help="By default, a new one.")
@click.option("--processor", is_flag=True, help="Give processor time, for a busy machine.")
def main(parts: tuple[str, ...], seed: str, processor: bool) -> None:
    print(f"Seed {seed}")
    columns = {}
    for name in (each for each in parts or PARTS if each in SIZES):
        print(f"{name}: {SIZES[name]}")
        with running() as stack:
            columns[name] = Round(stack, SIZES[name], seed).run()
    if columns:
        print(f"\n| Seconds | Way in | {' | '.join(columns)} |\n|{'---|' * (2 + len(columns))}")
    for key in sorted({key for times in columns.values() for key in times}):
        found = (times.get(key) for times in columns.values())
        cells = (f"{x.processor if processor else x.elapsed:.2f}" if x else "" for x in found)
        print(f"| {' | '.join([*key, *cells])} |")
    if "targets" in (parts or PARTS):
        with running() as stack:
            targets.measure(stack, seed)


main()
