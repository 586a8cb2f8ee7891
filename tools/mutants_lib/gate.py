"""Asks the gate about many versions in one run."""
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .process import attempt
from .targets import CLANG, Target
from .versions import Version, joined_assembly, joined_source

BAD_INPUT = 2


@dataclass(frozen=True)
class Answer:
    # One of the gate's verdicts, or "crashed".
    verdict: str
    # The cause of `unsound`, or the reason for another verdict.
    reason: str


@dataclass(frozen=True)
class Gate:
    program: str
    target: Target
    timeout: float

    def command(self, source: str, assembly: str) -> list[str]:
        # A difference that one thread shows needs no large context.
        return [self.program, "gate", "--target", self.target.name, "--clang", CLANG,
                "--unroll", "2",
                "--max-threads", "2", "--lowered", assembly, source]

    def judge(self, versions: Sequence[Version], folder: Path) -> dict[Version, Answer]:
        if not versions:
            return {}
        (folder / "gate.c").write_text(joined_source(versions))
        (folder / "gate.s").write_text(joined_assembly(versions)[0])
        done = attempt([*self.command("gate.c", "gate.s"), "--json", "-j1", "--timeout",
                        str(self.timeout)], folder)
        # A crash may cut the last line short.
        results = {each["function"]: each for each in map(json.loads, done.stdout.split("\n")[:-1])}
        answers = {each: Answer(result["verdict"], result.get("cause", result.get("reason", "")))
                   for each in versions if (result := results.get(each.name))}
        rest = [each for each in versions if each not in answers]
        if rest and len(versions) == 1:
            message = done.stderr.partition("\n")[0]
            return {rest[0]: Answer("unknown", message) if done.returncode == BAD_INPUT
                    else Answer("crashed", f"status {done.returncode} {message}".strip())}
        # One version that stops the gate must not cost the others their verdicts.
        half = len(rest) // 2
        return answers | self.judge(rest[:half], folder) | self.judge(rest[half:], folder)
