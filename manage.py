#!/usr/bin/env python
import sys

from blackjack_api.cli import run_django_command

if __name__ == "__main__":
    run_django_command(sys.argv)
