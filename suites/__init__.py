"""One Great Expectations suite for each stage. They test the instrument, not the opinions."""

from ..runtime.libraries import switch_off_telemetry

# Any module here may be the first to import Great Expectations.
switch_off_telemetry()
