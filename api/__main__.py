"""`python -m packsat`."""

from packsat.cli.main import main

main()
