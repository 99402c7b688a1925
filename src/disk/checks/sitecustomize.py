"""Has unittest write each test's outcome where ccc-hook reads it. Python loads this at its start."""

from __future__ import annotations

import contextlib
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OUTCOMES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addSubTest": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}
FOLDER = os.path.dirname(__file__)


def record(test: Any, outcome: str, error: Any) -> None:
    import json

    message = f"{error[0].__name__}: {error[1]}" if outcome == "failed" and error else ""
    if "Failed to import test module" in message:
        message = message.strip().splitlines()[-1]
    line = json.dumps([getattr(test, "test_case", test).id(), outcome, message[:1000]])
    with open(os.path.join(FOLDER, "..", f"{os.getpid()}.jsonl"), "a") as results:
        results.write(line + "\n")


def wrap(result_class: Any, name: str) -> None:
    original = getattr(result_class, name)

    def method(self: Any, test: Any, *details: Any) -> Any:
        error = details[-1] if details else None
        is_passing_subtest = name == "addSubTest" and error is None
        if not is_passing_subtest:
            # A test may have replaced `open`, and must not fail for our sake.
            with contextlib.suppress(Exception):
                record(test, OUTCOMES[name], error)
        return original(self, test, *details)

    setattr(result_class, name, method)


class Watcher:
    """Finds no module. It only waits for unittest, so that no other program has to load that."""

    is_done = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if name == "unittest.runner" and not self.is_done:
            self.is_done = True
            for method in OUTCOMES:
                wrap(sys.modules["unittest.result"].TestResult, method)


sys.meta_path.insert(0, Watcher())

# This file hides any other of its name, which must still run.
sys.path[:] = [folder for folder in sys.path if folder != FOLDER]
ours = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ModuleNotFoundError:
    sys.modules[__name__] = ours
