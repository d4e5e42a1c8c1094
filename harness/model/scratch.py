"""The words for how much a program can write."""

SCRATCH_LIMIT = (
    "a container's /tmp holds 512 MiB, but at least a quarter of the port's `memory` and at most "
    "half, and on Docker 50,000 files"
)
