"""Prints speed and memory, each figure beside its reference from the same run."""

import argparse
import os
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
SUITES = "engine roster starcraft watch scale memory estimates farm film".split()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a finished build's folder")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"{', '.join(unknown)}: choose from {', '.join(SUITES)}")
    os.environ["EYEBAKE_BIN"] = str(arguments.build.resolve() / "bin")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sys.path.append(str(TESTS / "farm"))
    import suites

    for name in arguments.suites or SUITES:
        suite = getattr(suites, name)
        print(f"\n{suite.__doc__}", flush=True)
        suite()


if __name__ == "__main__":
    main()
