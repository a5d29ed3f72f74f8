"""Which runs this release can read. A run keeps its method until `rebuild --reclassify`."""

from ..schemas import versions
from ..schemas.errors import InputError
from .run_folder import RunFolder


def refuse_unknown_method(run: RunFolder) -> None:
    found, newest = run.record.method_version, versions.METHOD_VERSION
    if not 1 <= found <= newest:
        advice = "Upgrade panelist" if found > newest else "Restore its run.json from a copy"
        cause = f"was read by method {found}, and this release knows 1 to {newest}. {advice}"
        raise InputError.at("", repr(run), cause)
