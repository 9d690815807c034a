"""Calls a function in a short-lived process, so that its imports and freed memory do not stay here."""

import pickle
import subprocess
import sys
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any


def call_apart(function: str, *arguments: object) -> Any:
    """`function` is `module:name`. If that process fails, the call is made here, to show its error."""
    with suppress(OSError, subprocess.CalledProcessError):
        command, call = [sys.executable, "-Pm", __name__], pickle.dumps((function, arguments))
        return pickle.loads(subprocess.run(command, input=call, capture_output=True, check=True).stdout)
    return resolve_name(function)(*arguments)


if __name__ == "__main__":
    name, values = pickle.load(sys.stdin.buffer)
    result, sys.stdout = sys.stdout.buffer, sys.stderr
    pickle.dump(resolve_name(name)(*values), result)
