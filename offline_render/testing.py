"""Golden images for pytest: `assert_matches_golden`, and the plugin with `--update-goldens`.

pytest loads this module in every run, so it imports the renderer only when it is used.
"""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    import pytest
    from numpy.typing import NDArray

    from offline_render.compare import Outcome, Tolerance
    from offline_render.compare.tolerance import ProfileName
    from offline_render.frame import Frame
    from offline_render.gpu import DeviceInfo


@dataclass
class _Session:
    update: bool = False
    reports: Path = Path("out/golden")
    updated: list[Path] = field(default_factory=list)


_sessions = [_Session()]  # a stack, since a test may run pytest itself


def assert_matches_golden(
    actual: "Frame | NDArray[np.uint8]",
    golden: str | os.PathLike[str],
    tolerance: "Tolerance | ProfileName" = "default",
    *,
    device: "DeviceInfo | None" = None,
) -> None:
    """Fail unless a frame, or an array of 8-bit pixels, matches a golden PNG.

    Under `--update-goldens`, a golden that fails or is missing is rewritten instead. Pass the
    renderer's `device` to have its driver recorded there, and named if it differs in a failure.
    """
    __tracebackhide__ = True
    from offline_render.compare import DEFAULT
    from offline_render.compare.golden import check_frame, check_golden, provenance
    from offline_render.frame import Frame

    path, made_by, update = Path(golden), provenance(device), _sessions[-1].update
    limits = DEFAULT.changed(tolerance) if isinstance(tolerance, str) else tolerance
    if isinstance(actual, Frame):
        outcome = check_frame(actual, path, limits, made_by, update=update)
    else:
        outcome = check_golden(actual, path, limits, made_by, update=update)
    assert_passed([outcome], path.parent)


def assert_passed(outcomes: Iterable["Outcome"], goldens: Path) -> None:
    """Fail unless the outcomes for some goldens in a folder are good.

    Each failure leaves a report, which a later pass removes.
    """
    __tracebackhide__ = True
    from offline_render.compare import Ranking, write_report
    from offline_render.compare.summary import describe

    session, lines = _sessions[-1], []
    folder = hashlib.sha256(os.fsencode(goldens.absolute())).hexdigest()[:6]
    for outcome in outcomes:
        golden = goldens / f"{outcome.name}.png"
        report = session.reports / f"{outcome.name}-{folder}.html"  # two folders may share a name
        if outcome.updated:
            session.updated.append(golden)
        if outcome.failed:
            ranking = Ranking()
            ranking.add(outcome)
            write_report(report, str(golden), ranking)
            lines += [describe(outcome), f"Look at {report}."]
        else:
            report.unlink(missing_ok=True)
    if lines:
        lines.append("If the new picture is right, run pytest with --update-goldens.")
        raise AssertionError("\n".join(lines))


def pytest_addoption(parser: "pytest.Parser") -> None:
    """Declare the plugin's options."""
    group = parser.getgroup("offline-render")
    group.addoption(
        "--update-goldens",
        action="store_true",
        help="rewrite each golden image that fails or is missing",
    )
    group.addoption(
        "--golden-reports",
        metavar="FOLDER",
        type=Path,
        help="where a failing golden leaves its report (default: out/golden in the rootdir)",
    )


def pytest_configure(config: "pytest.Config") -> None:
    """Take the options for this run."""
    reports = config.getoption("--golden-reports") or config.rootpath / _Session.reports
    _sessions.append(_Session(config.getoption("--update-goldens"), reports.absolute()))


def pytest_unconfigure() -> None:
    """Forget them."""
    _sessions.pop()


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    """List the goldens that were rewritten."""
    if updated := _sessions[-1].updated:
        terminalreporter.section("updated goldens")
        for path in updated:
            terminalreporter.line(str(path))
