"""Three ways to break ARI in its children, to show that a round would notice."""

import shutil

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


def write_over_the_live_export():
    def in_place(write):
        def write_live(draft, name, parts):
            digest, live = write(draft, name, parts), draft.path.parents[1] / "current"
            if live.exists() and (draft.path / name).exists():
                shutil.copyfile(draft.path / name, live / name)
            return digest

        return write_live

    wrap("ari_exporter.releases:Draft.write_large", in_place)
