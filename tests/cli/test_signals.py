import subprocess
import sys

PREAMBLE = """
import signal, time
from harness.cli.process import Interrupted, unwind_on_signals
unwind_on_signals()
"""


def printed_by(script):
    command = [sys.executable, "-c", PREAMBLE + script]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


def test_a_signal_that_a_finalizer_swallows_still_ends_the_run():
    script = """
class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
try:
    Doomed()
    time.sleep(600)
except Interrupted as interruption:
    print(interruption.status)
"""
    assert printed_by(script) == "143\n"


def test_a_second_signal_does_not_cut_the_clean_up_short():
    script = """
try:
    try:
        signal.raise_signal(signal.SIGINT)
    finally:
        signal.raise_signal(signal.SIGTERM)
        print("cleaned")
except Interrupted as interruption:
    print(interruption.status)
"""
    assert printed_by(script) == "cleaned\n130\n"
