"""All that the user has said about a pilot. A study saves it, so it names the data and holds none of them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Self

from planner.base.inputs import Count, Number
from planner.base.schema import Items, Model, checksum
from planner.pilot.options import SCALE, SEED, FitOptions
from planner.table.settings import DataFile, TableSettings, fingerprint

INDEX = Number("Index θ", "The smaller it is, the heavier the tail.")
SIZE = Count("Size", "How many values to draw.", low=2, high=10**7)
_FOR_ANY_DATA = ("confidence", "resamples", "seed")


class SimulatedPilot(Model):
    """A made-up pilot from a known Pareto law."""

    index: Annotated[float, INDEX] = 1.5
    scale: Annotated[float, SCALE] = 100.0
    size: Annotated[int, SIZE] = 500
    seed: Annotated[int, SEED] = 0

    def keys_in_use(self) -> tuple[str, ...]:
        return ("index", "scale", "size")


class PilotSettings(FitOptions, TableSettings):
    """A pilot's data and options. With neither files nor a simulation, the data were pasted or came from a script."""

    files: Items[DataFile] = ()
    simulate: SimulatedPilot | None = None

    @property
    def mark(self) -> str:
        """A checksum of all that decides the fit, wherever its files lie and however it is resampled."""
        fields = type(self).model_fields
        clusters = self.clusters[0] if len(self.clusters) == 1 else self.clusters  # as saved marks have it
        choices = self.model_copy(
            update={"files": (), "clusters": clusters, **{key: fields[key].default for key in _FOR_ANY_DATA}}
        )
        return checksum((choices, tuple(file.sha256 for file in self.files)))

    @property
    def tail_start(self) -> float | None:
        return self.scale if (self.peaks or self.magnitudes) and not isinstance(self.scale, str) else None

    def for_files(self, paths: Iterable[str | Path], add: bool = False) -> Self:
        """Files that are added keep every choice. Files that replace the data keep only those that suit any data."""
        files = tuple(fingerprint(Path(path)) for path in paths)
        if add:
            return self.changed(files=(*self.files, *files), simulate=None)
        return self.for_other_data().changed(files=files)

    def for_simulation(self, simulation: SimulatedPilot) -> Self:
        return self.for_other_data().changed(simulate=simulation)

    def for_other_data(self) -> Self:
        return self.parse({key: getattr(self, key) for key in _FOR_ANY_DATA})
