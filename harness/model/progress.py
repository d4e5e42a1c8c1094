"""What a run tells its watcher while it works."""

from harness.model.results import Result


class Progress:
    """Hears how a run is going, from any thread. This one ignores it all."""

    def notice(self, text: str) -> None:
        """Something the user should read."""

    def planned(self, jobs: int) -> None:
        """That many more results are coming."""

    def activity(self, subject: str, doing: str | None) -> None:
        """Something slow began, or with None, ended."""

    def finished(self, result: Result) -> None:
        """A job has its verdict."""
