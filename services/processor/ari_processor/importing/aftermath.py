"""Adds to an import's report what the linker has since made of its records."""

import json
from collections.abc import Iterable
from datetime import date

from ari_common.runtime.database import Connection, named_sql
from ari_processor.importing.report import AT_DOUBTED_AGENCY, DOUBTED, HIDDEN, KeptBack
from ari_processor.importing.staging import SQL as STAGING
from ari_processor.importing.staging import Staged

SQL = named_sql(__package__, "queries.sql")


async def complete_report(connection: Connection, staged: Staged) -> None:
    report, rows = staged.report, staged.people
    people = rows.keys() - {record.id for record in report.kept_back}
    erased = set(await connection.fetchval(SQL["erased_among"], people))
    report.keep_out(erased, rows)
    for id, is_doubted in sorted(
        map(tuple, await connection.fetch(SQL["kept_back"], people - erased))
    ):
        report.kept_back.append(KeptBack(id, str(rows[id]), DOUBTED if is_doubted else HIDDEN))
    for id in sorted(await connection.fetchval(SQL["at_doubted_agencies"], people - erased)):
        report.kept_back.append(KeptBack(id, str(rows[id]), AT_DOUBTED_AGENCY))
    if report.sales:
        hidden = await connection.fetchval(SQL["hidden_by_others"], report.source)
        report.hidden_prices = len(_given(staged, hidden))
        _count_once(
            staged, [row[0] for row in await connection.fetch(SQL["repeated"], report.source)]
        )


def _count_once(staged: Staged, repeated: list[dict[str, str]]) -> None:
    """A sale is in the period if any report of it is."""
    report, given = staged.report, _given(staged, (id for reports in repeated for id in reports))
    assert report.sales
    first, last = report.sales.period_start, report.sales.period_end
    for reports in repeated:
        if days := [date.fromisoformat(day) for id, day in reports.items() if id in given]:
            report.repeats += len(days) - (len(days) == len(reports))
            report.sales.count -= len(days) - 1
            report.sales.in_period -= max(sum(first <= day <= last for day in days) - 1, 0)


def _given(staged: Staged, ids: Iterable[str]) -> set[str]:
    return {id for (id,) in staged.database.execute(STAGING["among"], [json.dumps([*ids])])}
