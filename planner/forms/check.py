"""The Check tab's form: what may go wrong and, folded away, how the simulation is run."""

from planner.forms.items import Item, Section, Values, item_of
from planner.present.vocabulary import heading_word, vocabulary
from planner.study.check_settings import CheckSettings, chooses_scale, offered_switches
from planner.study.study import Study

_BLANKS = {"n": "the plan's", "confidence": "the goal's, or 95%"}


def check_section(study: Study) -> Section:
    settings, words = study.check or CheckSettings(), vocabulary(study)
    labels = {
        "scale_choice": f"{heading_word(words.the_scale)} is chosen from the data",
        "cap": f"Cap, times {words.the_scale}",
    }

    def item(key: str) -> Item:
        return item_of(settings, key, words, _BLANKS.get(key), labels.get(key, settings.inputs()[key].label))

    keys: list[str] = []
    for switch in offered_switches(study):
        if getattr(settings, switch):
            keys += [switch, *settings.parameters_of(switch)]
        elif switch != "nonresponse" or words.has_samples:  # claims and cities are not asked to respond
            keys.append(switch)
    share = ("tail_share",) if chooses_scale(study) and "tail_share" not in keys else ()
    rare = ("n", *share, *(("confidence",) if study.population.is_plain_pareto else ()), "effort", "seed")
    return Section(
        [*map(item, keys), *(item(key).rare(default=getattr(CheckSettings(), key)) for key in rare)], _edited
    )


def _edited(study: Study, values: Values) -> Study:
    settings = (study.check or CheckSettings()).changed(**values)
    return study.changed(check=settings if settings.to_document() else None)
