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
    def moving(keep):
        def keep_and_remove(draft, files):
            for name in files["path"]:
                (draft.path.parents[1] / "current" / name).unlink(missing_ok=True)
            return keep(draft, files)

        return keep_and_remove

    wrap("ari_exporter.drafts:Draft.keep", moving)
