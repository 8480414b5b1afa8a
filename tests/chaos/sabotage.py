"""Three ways to break ARI in its children, to show that a round would notice."""

from tests.chaos.launcher import wrap


def call_without_claiming():
    async def claim(job):
        pass

    wrap("ari_common.runtime.worker:Job.claim", lambda _: claim)


def commit_the_checkpoint_before_the_rows():
    def apart(advance):
        async def commit_at_once(connection, *batch):
            await advance(connection, *batch)
            if await connection.fetchval("select current_schema() = 'ari'"):
                await connection.execute("commit; begin")

        return commit_at_once

    wrap("ari_loader.batches:_advance", apart)


def take_files_from_the_live_export():
    def moving(write):
        def write_and_remove(draft, files):
            files, live = list(files), draft.path.parents[1] / "current"
            write(draft, files)
            for name, _ in files:
                (live / name).unlink(missing_ok=True)

        return write_and_remove

    wrap("ari_exporter.drafts:Draft.write", moving)
