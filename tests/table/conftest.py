import pytest

from planner.table.reading import read_pasted, read_table
from planner.table.selection import take_sample


@pytest.fixture
def sample_of():
    return lambda text, *column, **choices: take_sample(read_pasted(text), *column, **choices)


@pytest.fixture
def saved(tmp_path):
    def save(data, name="pilot.csv"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@pytest.fixture
def values_in():
    return lambda path, *column, **where: take_sample(read_table(path, **where), *column).values.tolist()
