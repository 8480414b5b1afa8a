from collections import Counter
from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from ari_permits.windows import Window, still_to_ask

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


def test_a_single_day_is_never_halved():
    day = date(2024, 2, 29)
    assert Window(day, day).halves() == []
