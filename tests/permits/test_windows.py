from collections import Counter
from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from ari_permits.windows import Window, as_listed, still_to_ask

windows = st.builds(
    lambda first, span: Window(first, first + timedelta(span)),
    st.dates(date(2023, 6, 1), date(2024, 6, 1)),
    st.integers(0, 200),
)


def days_of(window):
    return [window.first + timedelta(n) for n in range((window.last - window.first).days + 1)]


@given(windows, st.lists(windows, max_size=4), st.randoms(use_true_random=True), st.floats(0, 1))
def test_final_windows_cover_each_untaken_day_once_whatever_the_totals(whole, taken, random, full):
    waiting, covered = list(still_to_ask(whole, taken)), Counter()
    assert all(window.first.replace(day=1) == window.last.replace(day=1) for window in waiting)
    while waiting:
        window = waiting.pop()
        at_the_cap_or_uncounted = random.random() < full
        if at_the_cap_or_uncounted and window.halves():
            waiting += window.halves()
        else:
            covered.update(days_of(window))
    assert covered == Counter(set(days_of(whole)).difference(*map(days_of, taken)))


@given(windows, st.integers(1, 40))
def test_long_windows_cover_each_day_once_and_stay_the_same_as_the_days_go_by(whole, later):
    cut = list(whole.cut(12))
    assert [day for window in cut for day in days_of(window)] == days_of(whole)
    longer = Window(whole.first, min(whole.last + timedelta(later), date(whole.last.year, 12, 30)))
    if longer.last >= whole.last:
        assert set(cut[:-1]) <= set(longer.cut(12))


def test_a_window_is_asked_for_again_in_the_parts_that_it_was_halved_into():
    [year] = Window(date(2023, 1, 1), date(2023, 12, 31)).cut(12)
    spring, autumn = year.halves()
    known = {year: None, spring: 9_000, autumn: None, autumn.halves()[1]: 7_000}
    assert list(as_listed(year, known)) == [spring, *autumn.halves()]
    assert list(as_listed(year, known | {year: 5})) == [year]


def test_a_single_day_is_never_halved():
    day = date(2024, 2, 29)
    assert Window(day, day).halves() == []
