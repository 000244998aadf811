"""What one question sets aside and another needs again. A window keeps it; the study's file does not."""

from contextlib import suppress
from dataclasses import dataclass, field

from planner.base.errors import InputError
from planner.forms.groups import has_two_values
from planner.forms.terms import following_goal
from planner.goals.questions import question_of, revised
from planner.study.editing import with_goal
from planner.study.study import Study


@dataclass
class SetAside:
    """Each study is as it stood when its kind of question was left."""

    one_group: Study | None = None
    two_values: Study | None = None
    scale_chosen: bool = False
    by_question: dict[tuple[int, str], Study] = field(default_factory=dict)  # with the goal's place

    def carried_over(self, before: Study, after: Study, place: int) -> Study:
        """`after` asks another question than `before`. It gets back what was set aside for such a question."""
        after = self._with_inputs(before, after, place)
        return self._with_scale_rule(before, self._with_prior(before, after, place), place)

    def _with_inputs(self, before: Study, after: Study, place: int) -> Study:
        """A question that was asked before gets back its own margin, chance and layer."""
        old, new = before.goals[place], after.goals[place]
        self.by_question[place, question_of(old).key] = before
        study = self.by_question.get((place, question_of(new).key))
        if study is None or not _same_data(study, after) or study.population.scale != after.population.scale:
            return after
        earlier = study.goals[place]
        if earlier.loss != new.loss:
            return after
        lost = {*earlier.keys_in_use()} - {"scale_known", "scale_chosen"}
        with suppress(InputError):  # the population may have changed too much for it
            goal = revised(new, **{key: getattr(earlier, key) for key in lost})
            return following_goal(with_goal(after, place, goal), place)
        return after

    def _with_prior(self, before: Study, after: Study, place: int) -> Study:
        had_two, has_two = (has_two_values(study, study.goals[place]) for study in (before, after))
        if had_two == has_two:
            return after
        if has_two:
            self.one_group, earlier = before, self.two_values
        else:
            self.two_values, earlier = before, self.one_group
        is_shared = "index" in (after if has_two else before).parameters  # another goal is using the prior
        if earlier is None or earlier.priors.index is None or is_shared or not _same_data(earlier, after):
            return after
        with suppress(InputError):  # the population may have changed too much for it
            return following_goal(after.changed(priors=after.priors.changed(index=earlier.priors.index)), place)
        return after

    def _with_scale_rule(self, before: Study, after: Study, place: int) -> Study:
        old, new = before.goals[place], after.goals[place]
        if "scale_chosen" in old.own_keys():
            self.scale_chosen = old.scale_chosen
        elif self.scale_chosen and "scale_chosen" in new.own_keys():
            with suppress(InputError):
                return with_goal(after, place, revised(new, scale_chosen=True))
        return after


def _same_data(first: Study, second: Study) -> bool:
    return first.pilot == second.pilot and first.population.values == second.population.values
