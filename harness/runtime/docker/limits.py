"""What a container is allowed, what the engine made of that, and how many it has room for."""

import os
from typing import Any

from docker.types import LogConfig

from harness.runtime.docker.client import Api, Engine
from harness.support.errors import EngineError

HOME = "/nonexistent"
ENVIRONMENT = {"HOME": "/tmp", "TMPDIR": "/tmp", "LANG": "C.UTF-8"}
MAX_PROCESSES = 512
MAX_SCRATCH = 512 * 2**20
MEMORY_FOR_A_JOB = 2**30
MEMORY_IS_FULL = 0.95
# Uses the shell alone, since there may be no memory to start a program in.
SHOW_MEMORY_EVENTS = (
    "{ while read -r line; do echo $line; done </sys/fs/cgroup/memory.events; "
    "read -r peak </sys/fs/cgroup/memory/memory.max_usage_in_bytes && echo peak $peak; "
    "true; } 2>/dev/null"
)
_SCRATCH = "rw,exec,nosuid,nodev,mode=1777"
_PROXIES = ("http_proxy", "https_proxy", "ftp_proxy", "no_proxy")


def environment(engine: Engine) -> dict[str, str]:
    if engine.is_podman:  # it hands on the host's proxies, passwords and all
        return ENVIRONMENT | dict.fromkeys([*_PROXIES, *map(str.upper, _PROXIES)], "")
    return ENVIRONMENT


def host_config(api: Api, memory: int) -> Any:
    # Scratch space counts as memory, so it must fill up first.
    scratch = max(min(MAX_SCRATCH, memory // 2), memory // 4)
    if api.engine.is_podman:
        # It takes no limit on files, fills a tmpfs from the image, and adds two writable ones.
        options, others = f"{_SCRATCH},notmpcopyup", {"/run": "ro", "/var/tmp": "ro"}
    else:
        options, others = f"{_SCRATCH},nr_inodes=50000", {}
    own = {"/tmp": f"{options},size={scratch}", HOME: f"{options},size={scratch // 4}"}
    return api.create_host_config(
        network_mode="none",
        read_only=True,
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        tmpfs=own | others,
        shm_size=scratch // 8,
        mem_limit=memory,
        memswap_limit=memory,
        pids_limit=MAX_PROCESSES,
        log_config=LogConfig(type="none"),
        init=False,
    )


def dropped_limits(applied: dict[str, Any]) -> list[str]:
    """Read from a container's settings, since not every engine warns of what it drops."""
    names = {"Memory": "memory", "MemorySwap": "swap", "PidsLimit": "processes"}
    return [name for key, name in names.items() if (applied.get(key) or 0) <= 0]


def reached_own_limit(events: str, memory: int) -> bool:
    """The kernel counts a kill alike whether the container or the whole machine ran out."""
    counts = dict(line.partition(" ")[::2] for line in events.splitlines())
    if counts.get("peak", "").isdigit():  # cgroup v1
        return int(counts["peak"]) >= MEMORY_IS_FULL * memory
    return counts.get("oom") != "0"


def out_of_memory(engine: Engine, victim: str) -> EngineError:
    return EngineError(
        f"the engine ran out of its {engine.memory // 2**20} MiB of memory, and killed {victim}",
        "No port is to blame. Give the engine more memory, or run fewer --jobs.",
    )


def fitting_jobs(engine: Engine, asked: int) -> int:
    """A virtual or a remote engine may be much smaller than this machine."""
    cores = engine.cores if engine.cores < (os.cpu_count() or 1) else asked
    return max(1, min(asked, cores, round(engine.memory / MEMORY_FOR_A_JOB)))
