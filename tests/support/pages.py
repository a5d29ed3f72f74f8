"""What every page must pass: it fits its window, and axe-core finds nothing serious."""

import sys
from pathlib import Path

import pytest

_MISFITS = Path(__file__).with_name("misfits.js").read_text(encoding="utf-8")
_RUN_AXE = """async () => {
  const { violations } = await axe.run(document, { resultTypes: ["violations"], preload: false });
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(
    ({ id, nodes }) => `${id}, ${nodes.length} times: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""


def assert_fits(page):
    """No text is cut off or overlaps, and the page does not scroll sideways. A box in it may."""
    faults = page.evaluate(_MISFITS)
    assert not faults, f"At {page.viewport_size['width']} px:\n" + "\n".join(faults[:20])


def assert_accessible(page):
    """Skips the rest of the test where axe-core is absent, so call it last."""
    page.evaluate(_axe_path().read_text(encoding="utf-8") + ";0")
    findings = page.evaluate(_RUN_AXE)
    assert not findings, "\n".join(findings)


def _axe_path():
    # scripts/setup puts it at the top of the environment that holds pytest.
    for folder in (Path(sys.prefix), *Path(pytest.__file__).parents):
        if (path := folder / "node_modules" / "axe-core" / "axe.min.js").exists():
            return path
    pytest.skip("axe-core is absent: scripts/setup dev installs it where there is npm")
