"""The entry point."""

import sys


def main() -> None:
    # On a small Pi the imports take long enough for a Ctrl-C to land in them.
    try:
        from battlekeep import cli

        cli.main()
    except KeyboardInterrupt:
        sys.exit("Interrupted.")


if __name__ == "__main__":
    main()
