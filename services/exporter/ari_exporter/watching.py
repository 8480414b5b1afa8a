"""What an export has to say while it runs."""

import structlog

logger = structlog.get_logger()


class Watcher:
    """This one is for a service. Either method may be called from any thread."""

    def progress(self, what: str, done: int, total: int) -> None:
        pass

    def warn(self, problem: str) -> None:
        logger.error("publishing needs a look", problem=problem)
