"""JSON Schemas for the files that people write and read, generated from the models."""

import json

from pydantic import TypeAdapter

from harness.model import Results
from harness.model.cases_spec import ProblemSpec, SuiteSpec
from harness.model.spec import PortSpec

SCHEMAS: dict[str, type] = {
    "conform": SuiteSpec,
    "port": PortSpec,
    "expected": ProblemSpec,
    "results": Results,
}


def schema_text(name: str) -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | TypeAdapter(SCHEMAS[name]).json_schema(), indent=2) + "\n"
