"""The values that every layer shares: input, target, outcome, expectation and result."""

from harness.model.audit import Audit
from harness.model.comparison import Comparison, Difference, Pattern
from harness.model.expectations import (
    Expectation,
    Items,
    Number,
    Output,
    Text,
    Tolerance,
    UnreadableError,
)
from harness.model.inputs import Input
from harness.model.outcome import OUTPUT_LIMIT, Ending, Outcome, Stage
from harness.model.printed import Finding, Printed
from harness.model.progress import Progress
from harness.model.results import (
    FORMAT,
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
from harness.model.suite import Case, Job, Problem, Suite, Transcript
from harness.model.target import Program, Recipe, Target
