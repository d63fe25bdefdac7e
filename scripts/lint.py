#!/usr/bin/python3
"""Runs every linter and type check over the source, tests included."""

import argparse
import functools
import graphlib
import hashlib
import itertools
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The build's flags are g++'s.
TIDY = ["clang-tidy-16", "--quiet", "--extra-arg=-Qunused-arguments"]
PROGRAMS = ("client", "server", "worker")
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
USING = re.compile(r"^ *using [\w:]*::(\w+);", re.MULTILINE)


def sources(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output([*command, *patterns], cwd=ROOT, text=True)
    return [name for name in names.split("\0") if (ROOT / name).is_file()]


def passes(*command: str) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


@functools.cache
def includes(name: str) -> list[str]:
    return INCLUDE.findall((ROOT / name).read_text())


def keeps_layers() -> bool:
    """The build checks what is linked; this checks what is included."""
    faults = [
        f"{name}: includes {header}, which belongs to another program"
        for name in sources("*.cc", "*.h")
        for header in includes(name)
        if header.split("/")[0] in PROGRAMS
        and name.split("/")[0] not in (header.split("/")[0], "tests", "train", "docs")
    ]
    for fault in faults:
        print(fault)
    return not faults


def has_no_cycles() -> bool:
    """No folder may include, directly or through others, one that includes it."""
    graph: dict[Path, dict[Path, str]] = {}
    for name in sources("*.cc", "*.h", ":!tests"):
        folder = Path(name).parent
        for header in includes(name):
            other = Path(header).parent
            if other != folder and (ROOT / header).is_file():
                graph.setdefault(folder, {})[other] = f"{name}: includes {header}"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        print("These folders include each other:")
        for included, folder in itertools.pairwise(error.args[1]):
            print(f"  {graph[folder][included]}")
        return False
    return True


def uses_what_it_names() -> bool:
    """clang-tidy's check of this sees only the main file of a unity build."""
    faults = [
        f"{name}: `using` names {word}, which is not used"
        for name in sources("*.cc")
        for text in [(ROOT / name).read_text()]
        for word in USING.findall(text)
        if len(re.findall(rf"\b{word}\b", text)) == 1
    ]
    for fault in faults:
        print(fault)
    return not faults


def content_key(name: str) -> str:
    """A hash of the checks, the file and every file of ours that it reaches."""
    reached, waiting = {".clang-tidy"}, [name]
    while waiting:
        file = waiting.pop()
        if file not in reached and (ROOT / file).is_file():
            reached.add(file)
            waiting += includes(file)
    digest = hashlib.sha256()
    for file in sorted(reached):
        digest.update(file.encode() + (ROOT / file).read_bytes())
    return digest.hexdigest()


def is_tidy(build: Path) -> bool:
    """clang-tidy is slow, so content that has passed before is skipped."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    passed = cache / "eyebake-lint"
    passed.mkdir(parents=True, exist_ok=True)
    commands = json.loads((build / "compile_commands.json").read_text())
    compiled = {Path(command["file"]).resolve() for command in commands}

    def check(name: str) -> bool:
        stamp = passed / content_key(name)
        if stamp.exists():
            return True
        result = subprocess.run(
            [*TIDY, f"--config-file={ROOT}/.clang-tidy", "-p", str(build), name],
            cwd=ROOT,
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode == 0:
            stamp.touch()
        else:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    names = [name for name in sources("*.cc") if ROOT / name in compiled]
    names += sorted(str(path) for path in compiled if path.parent.name == "Unity")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(check, names)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a finished build's folder")
    parser.add_argument("--fix", action="store_true", help="only reformat")
    arguments = parser.parse_args()
    cpp = sources("*.cc", "*.h", "*.proto")
    python = sources("*.py")
    if arguments.fix:
        fixed = [
            passes("clang-format", "-i", *cpp),
            passes("/usr/bin/black", "--quiet", *python),
            passes("npm", "run", "--silent", "format"),
        ]
        return 0 if all(fixed) else 1

    scripts = [name for name in python if not name.startswith("tests/")]
    mypy = ["/usr/bin/mypy", f"--cache-dir={arguments.build}/mypy"]
    results = {
        "clang-format": passes("clang-format", "--dry-run", "--Werror", *cpp),
        "layers": keeps_layers(),
        "using": uses_what_it_names(),
        "cycles": has_no_cycles(),
        "shellcheck": passes(
            "shellcheck", "dev", ".ci/run", *sources("*.sh", "*.sbatch")
        ),
        "black": passes("/usr/bin/black", "--quiet", "--check", "--diff", *python),
        "mypy": passes(*mypy, *scripts),
        "tsc, eslint and prettier": passes("npm", "run", "--silent", "lint"),
        "clang-tidy": is_tidy(arguments.build.resolve()),
    }
    for name, clean in results.items():
        print(f"lint: {name}: {'clean' if clean else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
