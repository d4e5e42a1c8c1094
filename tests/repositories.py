"""A small repository with one conform.yaml. Its programs are AWK, which every runtime has."""

import yaml

from tests.support import write

ROOT_AWK = '{ print ($1 < 0 ? "error" : sprintf("%.12g", sqrt($1))); fflush() }'
SQUARES = "x,root\n" + "".join(f"{n * n},{n}\n" for n in range(1, 9))
ROOT = {"inputs": {"x": "number"}, "outputs": {"root": "number"}}


def awk(name, **keys):
    return {"sources": [f"{name}.awk"], "run": f"awk -f {name}.awk", **keys}


def repository(root, problem, ports, files):
    text = yaml.safe_dump({"problems": {"p": problem}, "ports": ports}, sort_keys=False)
    return write(root, {"conform.yaml": text, **files})


def vectors(root, table=SQUARES, program=ROOT_AWK, problem=ROOT, case=None, **keys):
    """One port, `a`, on one table, `t.csv`."""
    cases = {"cases": {"t": {"vectors": "t.csv", **(case or {})}}}
    return repository(
        root, problem | cases, {"a": awk("a", **keys)}, {"t.csv": table, "a.awk": program}
    )


def failing_lines(done, port="a"):
    return {row["line"]: row["status"] for row in done.result(port, "t")["vectors"]["rows"]}


def one_case(root, case, command, files=None, **problem):
    """One port, `a`, which is that command, on one case, `c`."""
    return repository(root, problem | {"cases": {"c": case}}, {"a": {"run": command}}, files or {})
