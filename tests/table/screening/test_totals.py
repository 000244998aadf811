import numpy as np
import pytest

from planner.table.questions import Question

NORTH, SOUTH = [1088.89, 1909.22, 1210.07], [2288.42, 1412.9, 1110.3]
ALL = NORTH + SOUTH


def rows(values):
    return "".join(f"firm {chr(97 + at)},{value}\n" for at, value in enumerate(values))


def total(label, values):
    return f"{label},{sum(values):.2f}\n"


def listed(values):
    return "".join(f"{value}\n" for value in values)


SURE = {
    **{
        label: rows(ALL) + total(label, ALL) for label in ["Total", "TOTAL:", "Insgesamt", "Итого", "合计", "All firms"]
    },
    "no label": rows(ALL) + total("", ALL),
    "on top": total("Total", ALL) + rows(ALL),
    "rounded": rows(ALL) + "Total,9020\n",
    "of more than is listed": rows(ALL) + "Total,20000\n",
    "subtotals": rows(NORTH)
    + total("North total", NORTH)
    + rows(SOUTH)
    + total("South total", SOUTH)
    + total("Sum", ALL),
    "unlabelled subtotals": rows(NORTH) + total("", NORTH) + rows(SOUTH) + total("", SOUTH) + total("", ALL),
    "subtotals on top": total("Total North", NORTH) + rows(NORTH) + total("Total South", SOUTH) + rows(SOUTH),
    "statistics": rows(ALL) + total("Total", ALL) + "Average,1503.3\nMax,2288.42\n",
}


@pytest.mark.parametrize("body", SURE.values(), ids=SURE)
def test_totals_are_left_out_and_listed(sample_of, body):
    sample = sample_of("name,paid\n" + body)
    assert sample.values.tolist() == ALL
    assert ["total" in entry.reason.words for entry in sample.left_out] == [True] * (body.count("\n") - len(ALL))


def test_a_sum_under_a_plain_list(sample_of):
    text = listed([*ALL, round(sum(ALL), 2)])
    assert sample_of(text).values.tolist() == ALL
    assert len(sample_of(text, keep_rows=[7]).values) == 7


UNCLEAR = {
    "a total of more than is listed": ("Total,20000\n" + rows(ALL), (2,)),
    "a named sum": (rows(ALL) + total("Europe", ALL), (8,)),
    "a named sum on top": (total("Europe", ALL) + rows(ALL), (2,)),
    "named subtotals": (rows(NORTH) + total("North", NORTH) + rows(SOUTH) + total("South", SOUTH), (5, 9)),
    "named subtotals on top": (total("North", NORTH) + rows(NORTH) + total("South", SOUTH) + rows(SOUTH), (2, 6)),
    "two levels": (
        rows(NORTH) + total("North", NORTH) + rows(SOUTH) + total("South", SOUTH) + total("Europe", ALL),
        (5, 9, 10),
    ),
    "two levels on top": (
        total("Europe", ALL) + total("North", NORTH) + rows(NORTH) + total("South", SOUTH) + rows(SOUTH),
        (2, 3, 7),
    ),
    "a lone average": (rows(ALL) + "Average,1503.3\n", (8,)),
}


@pytest.mark.parametrize(("body", "doubted"), UNCLEAR.values(), ids=UNCLEAR)
def test_unclear_rows_are_asked_about(sample_of, body, doubted):
    text = "name,paid\n" + body
    with pytest.raises(Question, match=f"(?s)Row {doubted[0]} .*total.*--omit-rows.*--keep-rows") as asked:
        sample_of(text)
    assert asked.value.rows == doubted
    assert sample_of(text, omit_rows=doubted).values.tolist() == ALL
    assert len(sample_of(text, keep_rows=doubted).values) == len(ALL) + len(doubted)


def test_a_total_in_the_middle_of_a_sorted_sheet(sample_of):
    with pytest.raises(Question, match="--keep-rows") as asked:
        sample_of("name,paid\n" + rows(NORTH) + total("Europe", ALL) + rows(SOUTH))
    assert asked.value.rows == (5,)


def test_a_firm_with_total_in_its_name_is_kept(sample_of):
    sample = sample_of("name,paid\n" + rows(NORTH) + "Total SA,1500\n" + rows(SOUTH) + total("Total", [*ALL, 1500]))
    assert sample.values.tolist() == [*NORTH, 1500, *SOUTH]
    assert not sample.notes


@pytest.mark.parametrize("label", ["Total", "ALL", "SUM", "world", "Average", "A total of 3 homes burnt", ""])
def test_a_word_alone_raises_nothing(sample_of, label):
    ranked = [f"{label if at in (7, 20) else f'w{at}x'},{23_653 // at}\n" for at in range(1, 60)]
    for body in ("".join(ranked), rows(NORTH) + f"{label},1300\n" + rows(SOUTH), rows(ALL) + f"{label},1300\n"):
        sample = sample_of("name,size\n" + body)
        assert (len(sample.left_out), sample.notes) == (0, ())


def test_one_chance_match_drops_nothing(sample_of):
    for above in ([5000, 5000], [0, 0, 0, 0, 0, 0, 10_000]):
        assert sample_of("note,paid\n" + rows(above) + ",10000\n" + rows(ALL)).values[-7] == 10_000
    with pytest.raises(Question, match="--keep-rows"):
        sample_of("note,paid\n" + rows([5000, 5000]) + "A total loss,10000\n" + rows(ALL))


def test_the_total_of_a_long_table_is_found(sample_of, monkeypatch):
    monkeypatch.setattr("planner.table.screening.screen._PROBED_IN_FULL", 20_000)
    part = np.resize(MANY, 15_000)
    half = "".join(f"a,{value}\n" for value in part) + total("Subtotal", part)
    assert sample_of("name,paid\n" + half * 2).left_out.rows.tolist() == [15_002, 30_003]


def test_total_loss_is_a_kind_of_claim(sample_of):
    paid = np.random.default_rng(1).integers(1, 20, 300)
    text = "".join(f"{'Partial' if at % 3 else 'Total loss'},{value}\n" for at, value in enumerate(paid))
    assert len(sample_of("kind,paid\n" + text).values) == 300


def test_a_rate_is_a_total_where_the_count_beside_it_adds_up(sample_of):
    text = "name,people,density\na,120,50\nb,310,70\nTotal,430,61\nc,700,20\nd,150,90\nTotal,850,33\n"
    assert sample_of(text, "density").values.tolist() == [50, 70, 20, 90]


@pytest.mark.parametrize("values", [[1, 1, 2, 4, 9], [2, 3, 5, 7], [1000, 2000, 3000, 500], [7, 3, 4]])
def test_small_counts_add_up_by_chance(sample_of, values):
    assert sample_of(listed(values)).values.tolist() == values


def test_subtotals_of_long_sections_are_asked_about(sample_of):
    sections = np.round(1000 * (1 + np.random.default_rng(4).pareto(2, (2, 50_000))), 2).tolist()
    with pytest.raises(Question, match="total") as asked:
        sample_of(listed([value for section in sections for value in [*section, round(sum(section), 2)]] + [5]))
    assert asked.value.rows == (50_001, 100_002)


def test_a_sum_by_chance_far_down_a_list_with_gaps_is_not_asked_about(sample_of):
    assert len(sample_of("5\n8\n\n" * 1100 + listed([1200.5, 30.25, 1230.75, 7])).values) == 2204


def test_a_small_sum_at_the_end_is_asked_about_and_not_dropped(sample_of):
    with pytest.raises(Question, match="--keep-rows"):
        sample_of(listed([1, 2, 4, 3, 5, 15]))


@pytest.mark.parametrize("digits", [0, 2])
def test_real_heavy_tails_raise_no_doubt(sample_of, digits):
    rng = np.random.default_rng(digits)
    for _ in range(60):
        values = np.round(100 * (1 + rng.pareto(0.9, 200)), digits)
        for order in (values, np.sort(values)):
            assert len(sample_of(listed(order.tolist())).values) == 200


MANY = np.round(1000 * (1 + np.random.default_rng(3).pareto(2, 40)), 2).tolist()
NAMED = [f"{chr(65 + at % 26)}{'xy'[at // 26]},{value}\n" for at, value in enumerate(MANY)]
BODY = "".join(NAMED)
LOOSE = {
    "rounded": (f"Europe,{round(sum(MANY), -2)}\n" + BODY, (2,)),
    "of more than is listed": (BODY + f"Portfolio,{1.13 * sum(MANY)}\n", (42,)),
    "in a sorted sheet": ("".join([*NAMED[:25], f"Europe,{1.001 * sum(MANY)}\n", *NAMED[25:]]), (27,)),
    "under a total": (BODY + total("Total", MANY) + "Number of claims,40\nLargest claim,9000\n", (43, 44)),
    "under a mean": (BODY + f"Mean,{np.mean(MANY):.0f}\nS.D.,900\nN,40\n", (42, 43, 44)),
    "a statistic on top": (f"Max,{max(MANY)}\n" + BODY, (2,)),
}


@pytest.mark.parametrize(("body", "doubted"), LOOSE.values(), ids=LOOSE)
def test_summaries_that_are_no_exact_sum_are_asked_about(sample_of, body, doubted):
    with pytest.raises(Question, match="--keep-rows") as asked:
        sample_of("name,paid\n" + body)
    assert asked.value.rows == doubted
    assert sample_of("name,paid\n" + body, omit_rows=doubted).values.tolist() == MANY


@pytest.mark.parametrize("kinds", [["TOTAL"] * 40, ["Good"] * 30 + ["Average"] * 10, ["All", "Fire"] * 20])
def test_a_category_is_not_a_summary(sample_of, kinds):
    text = "kind,name,paid\n" + "".join(f"{kind},{line}" for kind, line in zip(kinds, NAMED, strict=True))
    assert sample_of(text).values.tolist() == MANY


def test_the_leader_of_a_ranking_may_outweigh_the_rest(sample_of):
    sample = sample_of("name,paid\n" + rows([1.3 * sum(MANY[:25]), *sorted(MANY[:25], reverse=True)]))
    assert (len(sample.values), sample.notes[0].text[:21]) == (26, "Row 2 holds more than")


def test_weaker_signs_of_false_values_give_a_note(sample_of):
    assert "all nines" in sample_of("name,paid\n" + "Zz,99999\n" * 3 + BODY, plain=["codes"]).notes[0].text


def test_the_world_on_top_of_a_ranking_is_asked_about(sample_of):
    with pytest.raises(Question, match="--keep-rows") as asked:
        sample_of(f"name,paid\nWorld,{1.3 * sum(MANY)}\n" + rows(sorted(MANY, reverse=True)))
    assert asked.value.rows == (2,)


def test_a_year_on_top_of_a_list_is_asked_about_unless_it_looks_like_the_values(sample_of):
    with pytest.raises(Question, match="year that heads the list"):
        sample_of("2018\n1.5\n27.25\n3.5\n4.5\n95.5\n")
    assert sample_of("2018\n150\n2725\n350\n450\n9550\n").values[0] == 2018


def test_a_year_in_the_second_row_of_a_header_is_asked_about(sample_of):
    with pytest.raises(Question, match="year that heads"):
        sample_of("Details,Values\ngeo,2020\n" + BODY)


def test_totals_over_a_category_are_found_however_late_they_start(sample_of):
    sizes = np.random.default_rng(2).integers(100, 900, (2, 400))
    sexes = {"men": sizes[0], "women": sizes[1], "Total": sizes.sum(0)}
    lines = [f"District {at},{sex},{size}\n" for sex, column in sexes.items() for at, size in enumerate(column)]
    with pytest.raises(Question, match="total") as asked:
        sample_of("name,sex,people\n" + "".join(lines))
    assert len(sample_of("name,sex,people\n" + "".join(lines), omit_rows=asked.value.rows).values) == 800
    assert len(sample_of("name,sex,people\n" + "".join(lines), where=["sex=Total"]).values) == 400
