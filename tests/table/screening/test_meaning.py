import numpy as np
import pycountry
import pytest

from planner.table.questions import Question
from planner.table.reading import read_pasted
from planner.table.selection import take_sample
from planner.table.settings import MEANINGS, TableSettings

rng = np.random.default_rng(5)
PAID = np.round(1000 * (1 + rng.pareto(1.3, 200)), 2)
DEGREES = rng.zipf(2.2, 3000)
SIZES, COUNTS = np.unique(DEGREES, return_counts=True)
SOURCES, TARGETS = rng.integers(1, 120, (2, 300))
MAGNITUDES = np.round(rng.exponential(0.43, 400) - 0.2, 1)
RETURNS = np.round(0.01 * rng.standard_t(3, 200), 5)
LIMITS = rng.choice([2000, 5000], 200)
COUNTRIES = list(pycountry.countries)[:30]
NAMES = [f"Firm {chr(65 + at % 26)}{chr(97 + at // 26)}" for at in range(200)]


def table(header, *columns):
    lines = [";".join(map(str, row)) for row in zip(*columns, strict=False)]
    return "\n".join([header, *lines] if header else lines)


def countries(key, *groups):
    return table("geo;2020", [*groups, *(getattr(country, key) for country in COUNTRIES)], PAID)


def asked(text, settings):
    with pytest.raises(Question) as caught:
        take_sample(read_pasted(text), settings)
    return caught.value


ASKED = {
    "frequency table": ("frequencies", table("degree;count", SIZES, COUNTS), "degree"),
    "its counts chosen": ("frequencies", table("degree;count", SIZES, COUNTS), "count"),
    "frequencies under other names": ("frequencies", table("size;firms", SIZES, COUNTS), "size"),
    "frequencies without a header": ("frequencies", table("", SIZES, COUNTS), "1"),
    "values that count up": ("frequencies", table("k;n", range(1, 10), COUNTS), None),
    "frequencies by year": (
        "frequencies",
        table("year;k;freq", [2020] * 9 + [2021] * 9, [*SIZES[:9]] * 2, [*COUNTS[:9]] * 2),
        "k",
    ),
    "edge list": ("edges", table("source;target", SOURCES, TARGETS), "target"),
    "SNAP's edge list": ("edges", table("# FromNodeId;ToNodeId", SOURCES, TARGETS), "2"),
    "edges without a header": ("edges", table("", SOURCES, TARGETS), "1"),
    "magnitudes": ("magnitudes", table("Mw", MAGNITUDES), None),
    "a list of magnitudes": ("magnitudes", table("", np.round(MAGNITUDES + 3, 1)), None),
    "limits": ("limits", table("paid;policy_limit", np.minimum(PAID, LIMITS), LIMITS), "paid"),
    "limits under another name": ("limits", table("paid;plafond", np.minimum(PAID, LIMITS), LIMITS), "paid"),
    "households": ("clusters", table("hhid;wealth", rng.integers(1, 80, 200), PAID), "wealth"),
    "implicates": ("clusters", table("case;implicate;wealth", np.arange(200) // 5, np.arange(200) % 5, PAID), "wealth"),
    "a repeated id": ("clusters", table("id;wealth", np.arange(200) % 40, np.tile(PAID[:40], 5)), "wealth"),
    "limits with a code for none": (
        "limits",
        table("paid;limit", np.minimum(PAID, LIMITS), np.where(np.arange(200) % 2, LIMITS, -99)),
        "paid",
    ),
    "flags of capped values": ("limits", table("paid;censored", PAID, PAID > 9000), "paid"),
    "unused weights": ("weights", table("wgt;wealth", PAID[::-1], PAID), "wealth"),
    "group means": ("summary", table("ventile;income", range(1, 21), (np.arange(19.5, 0, -1) / 20) ** -0.6), "income"),
    "shares of fractiles": (
        "summary",
        table("a;b;share", np.arange(20) / 20, np.arange(1, 21) / 20, PAID / 1e5),
        "share",
    ),
    "groups by name": ("aggregates", countries("name", "Arab World", "South Asia", "Low income"), "2"),
    "the World Bank's codes": ("aggregates", countries("alpha_3", "ARB", "WLD", "HIC"), "2"),
    "Eurostat's codes": ("aggregates", countries("alpha_2", "EU27_2020", "EA20", "EA"), "2"),
    "over the total": (
        "over-total",
        table("name;paid", [*NAMES[:30], "Total"], [*PAID[:30], PAID[:30].sum() / 1.4]),
        None,
    ),
    "percentiles": ("summary", table("percentile;income", [50, 75, 90, 99], [20, 31, 55, 140]), "income"),
    "top shares": ("summary", table("group;income", ["Top 10%", "Top 5%", "Top 1%"], [55, 80, 140]), "income"),
    "brackets": (
        "summary",
        table(
            "AGI;returns",
            ["$1 under $5,000", "$5,000 under $10,000", "$10,000 under $25,000", "More"],
            [900, 410, 220, 35],
        ),
        "2",
    ),
    "bounds of brackets": (
        "summary",
        table("low;high;people", [0, 10, 20, 50], [10, 20, 50, 100], [900, 410, 220, 35]),
        "low",
    ),
    "a claim's valuations": ("clusters", table("claim no;paid", np.repeat(range(80), [1, 2, 3, 4] * 20), PAID), "paid"),
    "implicates with no id": ("clusters", table("implicate;wealth", np.arange(200) % 5 + 1, PAID), "wealth"),
    "return periods": ("summary", table("return period;loss", [2, 10, 50, 200], [12, 41, 120, 300]), "loss"),
    "probabilities": ("summary", table("k;P(k)", SIZES, COUNTS / 3000), "k"),
    "the probabilities chosen": ("summary", table("", SIZES, COUNTS / 3000), "2"),
    "percentages": ("summary", table("size;part", SIZES, np.round(COUNTS / 30, 2)), "size"),
    "a distribution function": ("summary", table("x;F", SIZES, COUNTS.cumsum() / 3000), "x"),
    "logarithms": ("logarithms", table("log_wealth", np.log(PAID)), None),
    "logarithms in one word": ("logarithms", table("lnw", np.log(PAID)), None),
    "one row in yen": ("currencies", table("ccy;paid", ["USD"] * 199 + ["JPY"], PAID), "paid"),
    "currencies under any name": ("currencies", table("in;paid", ["EUR", "gbp"] * 100, PAID), "paid"),
    "a code": ("codes", table("wealth", [*PAID, *[99999999] * 6]), None),
    "two codes": ("codes", table("wealth", [9999998, 9999999, 9999999, *PAID]), None),
    "a far pile": ("codes", table("wealth", [*PAID, *[2**31 - 1] * 3]), None),
    "returns": ("returns", table("change", RETURNS), None),
}


@pytest.mark.parametrize(("kind", "text", "column"), ASKED.values(), ids=ASKED)
def test_a_likely_meaning_is_asked_and_every_answer_settles_it(kind, text, column):
    settings = TableSettings(column=column)
    question = asked(text, settings)
    assert (question.kind, "--" in question.text) == (kind, False)
    assert question.answers[-1].options == f"--plain {kind}"
    for answer in question.answers:
        saved = TableSettings.parse(answer.apply(settings).to_document())
        assert answer.options in str(question)
        assert take_sample(read_pasted(text), saved).values.size


def test_every_meaning_is_tried():
    assert {kind for kind, _, _ in ASKED.values()} == set(MEANINGS) - {
        "dates",
        "reporting",
        "units",
        "series",
        "types",
        "completeness",
    }


RANKED = np.sort(PAID)[::-1]
STATES = "AL AK AZ AR CA CO CT DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH"
ORDINARY = {
    "a ranking": (table("rank;size", range(1, 201), RANKED), "size"),
    "a ranking without a header": (table("", range(1, 201), RANKED), "2"),
    "counts by rank": (table("rank;count", range(1, 30), COUNTS), "count"),
    "counts of words": (table("word;count", NAMES, np.sort(DEGREES)[::-1]), "count"),
    "firms and their staff": (table("sales;number of staff", RANKED, (RANKED // 90).astype(int)), "sales"),
    "degrees in and out": (table("", DEGREES[:500], DEGREES[500:1000]), "1"),
    "payments between accounts": (table("from;to;amount", SOURCES, TARGETS, PAID), "amount"),
    "shares of the total": (table("sales;share", RANKED, RANKED / RANKED.sum()), "sales"),
    "a running share": (table("sales;cumulative", RANKED, RANKED.cumsum() / RANKED.cumsum()[-1]), "sales"),
    "each record's survival": (table("size;ccdf", RANKED, np.arange(1, 201) / 200), "size"),
    "shares by rank": (table("rank;share", range(1, 201), RANKED / RANKED.sum()), "share"),
    "sizes of log files": (table("log size", PAID), None),
    "converted amounts": (table("currency;paid USD", ["EUR", "JPY"] * 100, PAID), "2"),
    "one currency": (table("currency;paid", ["EUR", "eur", ""] * 60, PAID), "paid"),
    "a top code": (table("wealth", np.minimum(PAID, 9999)), None),
    "a policy's claims": (table("policy id;paid", rng.integers(1, 150, 200), PAID), "paid"),
    "a flag for imputed values": (table("imputation;wealth", np.arange(200) % 2, PAID), "wealth"),
    "an hour": (table("DD;hh;height", np.arange(200) // 24, np.arange(200) % 24, PAID), "height"),
    "birth weights": (table("birth weight;charges", PAID[::-1], PAID), "charges"),
    "megawatts": (table("MW", PAID), None),
    "some debts": (table("net worth", np.where(np.arange(200) % 8, PAID, -PAID)), None),
    "limits never reached": (table("paid;limit", PAID, [10**9] * 200), "paid"),
    "one row for each household": (table("household;household size;wealth", range(7, 207), DEGREES, PAID), "wealth"),
    "ages in bands": (table("age;paid", ["20-29", "30-39", "40-49"] * 60, PAID), "paid"),
    "financial years": (table("year;paid", [f"20{at}-{at + 1}" for at in range(10, 20)], PAID), "paid"),
    "countries only": (countries("name", "Korea, Rep.", "Micronesia, Fed. Sts.", "Kosovo", "South Africa"), "2"),
    "Eurostat's own countries": (countries("alpha_2", "EL", "UK", "XK"), "2"),
    "American states": (table("state;people", STATES.split(), PAID), "people"),
    "an issue called SUM": (table("title;issue;cited", NAMES, ["WIN", "FAL"] * 20 + ["SUM"], DEGREES), "cited"),
    "total damage": (table("name;damage;paid", NAMES, ["Total", "Partial", "Partial"] * 60, PAID), "paid"),
}


@pytest.mark.parametrize(("text", "column"), ORDINARY.values(), ids=ORDINARY)
def test_ordinary_files_raise_no_question(sample_of, text, column):
    assert {entry.reason.words for entry in sample_of(text, column).left_out} <= {
        "negative",
        "taken for a title or heading",
    }


def test_frequencies(sample_of):
    sample = sample_of("k;n\n1;900\n2;40\n3;0\n7;2\n", "k", frequencies="n")
    assert (sample.values.tolist(), sample.frequencies.tolist()) == ([1, 2, 7], [900, 40, 2])
    with pytest.raises(ValueError, match="whole numbers"):
        sample_of("k;n\n1;0.9\n2;0.1\n", "k", frequencies="n")


def test_a_survival_table_is_not_taken_for_frequencies():
    text = table("degree;ccdf", SIZES, COUNTS[::-1].cumsum()[::-1] / 3000)
    assert asked(text, TableSettings(column="degree")).kind == "summary"


@pytest.mark.parametrize(("base", "logarithm"), [("e", np.log), ("10", np.log10), ("2", np.log2)])
def test_logarithms_of_either_sign_give_their_amounts(sample_of, base, logarithm):
    assert sample_of(table("log x", logarithm(PAID / 1200)), logarithms=base).values == pytest.approx(PAID / 1200)


def test_codes_are_left_out_and_listed(sample_of):
    sample = sample_of(table("wealth", [999999, 999999, *PAID]), missing=[999999])
    assert (sample.values.tolist(), sample.left_out.rows.tolist()) == (PAID.tolist(), [2, 3])


def test_clusters_are_found_in_a_huge_table():
    ids = np.arange(210_000) % 150_000
    assert asked(table("claim id;paid", ids, np.resize(PAID, ids.size)), TableSettings()).kind == "clusters"


def test_tallies(sample_of):
    text = "from,to\nAnn,Bo\nCy,Bo\nBo,Ann\nDi,\n-,-\n"
    assert asked(text, TableSettings()).answers[2].options == "--tally from --tally to"
    assert sample_of(text, tally=["to"]).values.tolist() == [2, 1]
    both = sample_of(text, tally=["from", "to"])
    assert (both.values.tolist(), both.rows.tolist(), both.tallied) == ([2, 1, 3, 1], [2, 3, 4, 5], True)
    assert sample_of("the\ncat\nthe\n", tally=["1"], header=0).values.tolist() == [2, 1]


def test_magnitudes_keep_their_sign_and_losses_turn_it(sample_of):
    assert sample_of(table("mag", MAGNITUDES), magnitudes=True).values.tolist() == MAGNITUDES.tolist()
    assert sample_of(table("r", RETURNS), losses=True).values.tolist() == (-RETURNS[RETURNS < 0]).tolist()


def test_values_at_their_limit_are_censored(sample_of):
    sample = sample_of("paid;limit\n500;500\n120;500\n900;\n800;none\n", "paid", limits="limit")
    assert sample.censored.tolist() == [True, False, False, False]


def test_clusters_are_numbered_among_the_used_rows(sample_of):
    assert sample_of("h;x\nq;0\nb;5\nc;9\nb;7\n;8\n", "x", clusters="h").clusters.tolist() == [0, 1, 0]


def test_only_the_aggregates_are_left_out(sample_of):
    sample = sample_of(countries("name", "World", "Euro area", "Egypt, Arab Rep."), "2", countries_only=True)
    assert sample.values.tolist() == PAID[2:33].tolist()


def test_continents_are_no_countries_in_any_language_and_a_code_shows_a_country(sample_of):
    text = countries("name", "Afrika", "Amérique du Nord", "Oceanía", "Südafrika")
    assert sample_of(text, "2", countries_only=True).left_out.rows.tolist()[1:] == [2, 3, 4]
    names, codes = ([getattr(country, key) for country in COUNTRIES] for key in ("name", "alpha_3"))
    text = table("name;code;gdp", ["Hong Kong Region", "Euro area", *names], ["HKG", "EMU", *codes], PAID)
    assert sample_of(text, "gdp", countries_only=True).left_out.rows.tolist() == [3]


def test_subtotals_that_explain_the_excess_are_offered():
    parts = PAID[:30]
    text = table("name;paid", [*NAMES[:32], "Total"], [*parts[:9], 40_000, *parts[9:], 51_000, parts.sum()])
    question = asked(text, TableSettings())
    assert (question.kind, question.answers[0].options) == ("over-total", "--omit-rows 11,33")


def test_a_claims_valuations_are_not_offered_as_clusters():
    question = asked(ASKED["a claim's valuations"][1], TableSettings(column="paid"))
    assert [answer.options for answer in question.answers] == ["--plain clusters"]
