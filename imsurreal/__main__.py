"""`python -m imsurreal` is the `imsurreal` command."""

from imsurreal.cli import main

if __name__ == "__main__":
    main()
