"""The values that every layer shares: input, target, outcome, answer, difference and result."""

from harness.model.answers import ANY_REFUSAL, Answer
from harness.model.audit import Audit
from harness.model.columns import Column
from harness.model.differences import Difference, Finding, Pair
from harness.model.fields import Field, Tolerance, UnreadableError
from harness.model.inputs import Input
from harness.model.outcome import OUTPUT_LIMIT, Ending, Outcome, Stage
from harness.model.progress import Progress
from harness.model.results import (
    FORMAT,
    FileResult,
    FileResults,
    MetricResult,
    PortInfo,
    Result,
    Results,
    RowResult,
    Shard,
    Status,
    VectorResults,
    in_order,
    verdict,
)
from harness.model.rules import STDERR, STDOUT, Leniency, Rule, Rules
from harness.model.suite import Case, Job, Problem, Suite
from harness.model.target import Program, Recipe, Target
