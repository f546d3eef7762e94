import random

from dataset_builder.logic.minimal import minimal_subset


def test_no_item_can_be_dropped_even_if_dropping_one_frees_another():
    dice = random.Random(0)
    for _ in range(2_000):
        items = tuple(range(dice.randrange(9)))
        subsets = [tuple(one for one in items if mask >> one & 1) for mask in range(1 << len(items))]
        enough = {items, *(subset for subset in subsets if dice.random() < 0.3)}
        kept = tuple(minimal_subset(items, lambda fewer, enough=enough: tuple(fewer) in enough))
        assert kept in enough
        assert not any(kept[:at] + kept[at + 1 :] in enough for at in range(len(kept)))


def test_a_few_items_among_thousands_cost_few_calls():
    calls = []

    def suffices(fewer):
        calls.append(fewer)
        return {5, 700, 3_000} <= set(fewer)

    assert minimal_subset(range(4_000), suffices) == [5, 700, 3_000]
    assert len(calls) < 100
