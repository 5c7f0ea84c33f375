"""The `shield` command."""


def main() -> None:
    from hookshield.cli.app import run

    run()


if __name__ == "__main__":
    main()
