import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QLocale

from planner.base.errors import InputError
from planner.base.inputs import Count, Number, Share
from ui.widgets.typed_numbers import read_typed, write_briefly, write_typed

PLAIN, SHARE, COUNT = Number("", ""), Share("", ""), Count("", "")
AMOUNT = Number("", "", is_amount=True)


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("1,5", PLAIN, 1.5),
        ("0,001", PLAIN, 0.001),
        ("1.024", PLAIN, 1.024),
        (" 1E-4", PLAIN, 1e-4),
        ("1 200", PLAIN, 1200),
        ("1.234.567,5", PLAIN, 1234567.5),
        ("1,234.5", PLAIN, 1234.5),
        ("1,200", COUNT, 1200),
        ("1.200", COUNT, 1200),
        ("95%", SHARE, 0.95),
        ("95", SHARE, 0.95),
        ("0,95", SHARE, 0.95),
        ("99,995 %", SHARE, 0.99995),
        ("0.5%", SHARE, 0.005),
    ],
)
def test_as_people_type(text, kind, value):
    assert read_typed(text, kind) == value


@pytest.mark.parametrize(
    ("text", "words"), [("1,200", "could be 1200 or 1.200"), ("", "needs a number"), ("nan", "not a number")]
)
def test_refusals(text, words):
    with pytest.raises(InputError, match=words):
        read_typed(text, PLAIN)


@pytest.fixture(autouse=True)
def restoring_the_locale(app):
    before = QLocale()
    yield
    QLocale.setDefault(before)


@pytest.mark.parametrize(("locale", "group", "point"), [("de_DE", ".", ","), ("en_GB", ",", ".")])
def test_thousands_are_read_alike_in_every_box(locale, group, point):
    QLocale.setDefault(QLocale(locale))
    for kind in (COUNT, AMOUNT):
        assert [read_typed(text, kind) for text in ("500.000", "500,000", f"2{group}500")] == [5e5, 5e5, 2500]
    assert read_typed(f"1{point}376", AMOUNT) == 1.376
    with pytest.raises(InputError, match=f"could be 1376 or 1{point}376"):
        read_typed(f"1{group}376", AMOUNT)
    for value in (1.376, 1.5, 1200, 25_000, 1e6, 1_234_567):
        assert read_typed(write_briefly(value, AMOUNT), AMOUNT) == value
    assert write_briefly(5e5, AMOUNT) == f"500{group}000"


@given(st.floats(1e-12, 0.999999), st.sampled_from([(SHARE, 1), (PLAIN, 1), (PLAIN, 1e9)]))
def test_what_is_shown_reads_back(share, scaled):
    kind, value = scaled[0], share * scaled[1]
    assert read_typed(write_typed(value, kind), kind) == pytest.approx(value, rel=1e-5)
