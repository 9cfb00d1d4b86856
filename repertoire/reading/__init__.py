"""Files in; tunes and chord charts out, and the reason for everything that was left out."""

from repertoire.reading.charts import ChartReading, read_charts
from repertoire.reading.files import Skipped
from repertoire.reading.tunes import Reading, read_tunes

__all__ = ["ChartReading", "Reading", "Skipped", "read_charts", "read_tunes"]
