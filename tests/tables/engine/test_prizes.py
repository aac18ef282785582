import random

import pytest

from tables.engine.prizes import ranks_of, share_out


def test_equal_scores_share_a_rank():
    assert ranks_of([(2, 5), (2, 5), (2, 1), (1, 9), (1, 9)]) == [1, 1, 3, 4, 4]


@pytest.mark.parametrize(
    ("pool", "percentages", "ranks", "unit", "prizes"),
    [
        (1000, [50, 30, 20], [1, 2, 3, 4], 1, [500, 300, 200, 0]),
        (1000, [50, 30, 20], [1, 2], 1, [700, 300]),
        (1000, [50, 30, 20], [1, 1, 3], 1, [400, 400, 200]),
        (1000, [50, 30, 20], [1, 2, 3, 3, 3], 1, [502, 300, 66, 66, 66]),
        (1000, [100], [1, 1, 1], 1, [334, 333, 333]),
        (1000, [65, 35], [1, 2], 100, [700, 300]),
    ],
)
def test_prizes(pool, percentages, ranks, unit, prizes):
    assert share_out(pool, percentages, ranks, unit) == prizes


def test_any_pool_is_paid_out_whole_and_a_better_rank_never_gets_less():
    chance = random.Random(1)
    for _ in range(2000):
        cuts = sorted(chance.sample(range(1, 100), chance.randint(0, 6)))
        percentages = sorted((b - a for a, b in zip([0, *cuts], [*cuts, 100], strict=True)), reverse=True)
        ranks = ranks_of(sorted(chance.randint(0, 8) for _ in range(chance.randint(1, 12))))
        unit = chance.choice([1, 100])
        pool = unit * chance.randint(0, 10_000)
        prizes = share_out(pool, percentages, ranks, unit)
        assert sum(prizes) == pool
        assert prizes == sorted(prizes, reverse=True)
        assert not any(prize % unit for prize in prizes)
