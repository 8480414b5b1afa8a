"""Adds to an import's report what the linker has since made of its records."""

from collections.abc import Iterable
from datetime import date

from ari_common.runtime.database import Connection
from ari_processor.importing.comparison import SQL, Outcome
from ari_processor.importing.report import AT_DOUBTED_AGENCY, DOUBTED, HIDDEN, KeptBack, Report


async def complete_report(connection: Connection, report: Report, outcome: Outcome) -> None:
    await connection.execute(SQL["whole_tables"])
    rows = outcome.people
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
        report.hidden_prices = len(_given(outcome, hidden))
        repeated = [row[0] for row in await connection.fetch(SQL["repeated"], report.source)]
        _count_once(report, repeated, _given(outcome, (id for ids in repeated for id in ids)))


def _count_once(report: Report, repeated: list[dict[str, str]], given: set[str]) -> None:
    """A sale is in the period if any report of it is."""
    assert report.sales
    first, last = report.sales.period_start, report.sales.period_end
    for reports in repeated:
        if days := [date.fromisoformat(day) for id, day in reports.items() if id in given]:
            report.repeats += len(days) - (len(days) == len(reports))
            report.sales.count -= len(days) - 1
            report.sales.in_period -= max(sum(first <= day <= last for day in days) - 1, 0)


def _given(outcome: Outcome, ids: Iterable[str]) -> set[str]:
    assert outcome.sale_ids is not None
    return set(outcome.sale_ids.filter(outcome.sale_ids.is_in([*ids])))
