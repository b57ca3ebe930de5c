"""Plays games of simulated children, and prints their figures, the causes of them, or one game's story."""

import argparse
from collections import defaultdict

from benchmarks.children import report
from benchmarks.children.play import play
from benchmarks.children.rates import RATE_SETS
from benchmarks.children.room import WIRINGS


def print_story(wiring, rates, seed):
    for seconds, who, text in play(seed, wiring, RATE_SETS[rates]).room.story:
        indent = " " * 40 * (who in ("sensor", "referee"))
        print(f"{seconds:7.2f}  {indent}{who}: {text}")


def print_causes(wiring, rates, seeds):
    found, _ = report.causes(wiring, rates, seeds)
    for measure, heading in report.MEASURES.items():
        print(f"\n{len(found[measure])} {heading} in {len(seeds)} games ({wiring}, {rates})")
        seeds_of = defaultdict(list)
        for cause, seed in found[measure]:
            seeds_of[cause].append(seed)
        for cause, examples in sorted(seeds_of.items(), key=lambda item: -len(item[1])):
            print(f"{len(examples):6}  {cause}  (seeds {', '.join(map(str, sorted(set(examples))[:3]))})")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.children", description=__doc__)
    parser.add_argument("--wiring", nargs="+", choices=WIRINGS, help="default: both, or `all` for a story")
    parser.add_argument("--rates", nargs="+", choices=RATE_SETS, default=["base"])
    parser.add_argument("--games", type=int, default=report.GAMES)
    parser.add_argument("--first-seed", type=int, default=0)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--causes", action="store_true", help="tally the causes, each with seeds that show it")
    output.add_argument("--story", type=int, metavar="SEED", help="print the truth beside the rulings")
    given = parser.parse_args()
    if given.games < 1:
        parser.error("--games must be at least 1")
    seeds = range(given.first_seed, given.first_seed + given.games)
    for wiring in given.wiring or (WIRINGS if given.story is None else ["all"]):
        for rates in given.rates:
            if given.story is not None:
                print_story(wiring, rates, given.story)
            elif given.causes:
                print_causes(wiring, rates, seeds)
            else:
                row = report.row(wiring, rates, seeds)
                print(f"{row.measure}: {row.result}", flush=True)


if __name__ == "__main__":
    main()
