"""polars, which is slow to import. Import it from here, and only when it is needed."""

import signal
from contextlib import suppress

import polars as pl

__all__ = ["pl"]

# Importing polars puts in a handler under which Ctrl-C no longer ends a wait. This takes it out.
with suppress(ValueError, TypeError):  # not on the main thread
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
