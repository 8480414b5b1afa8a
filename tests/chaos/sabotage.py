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


def write_over_the_live_export():
    def in_place(write):
        def write_live(draft, files):
            files, live = list(files), draft.path.parents[1] / "current"
            write(draft, files)
            for name, data in files:
                if (live / name).exists():
                    (live / name).write_bytes(data)

        return write_live

    wrap("ari_exporter.releases:Draft.write", in_place)
