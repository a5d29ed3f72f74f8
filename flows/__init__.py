"""The order of the stages, and the Prefect flows that run them."""

from ..runtime.libraries import switch_off_telemetry

# Any module here may be the first to import Prefect.
switch_off_telemetry()
