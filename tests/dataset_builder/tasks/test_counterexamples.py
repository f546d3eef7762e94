import json
import random
import re
from itertools import islice, product

import pandas
import pytest
from datasets import concatenate_datasets

import fol_nli
from benchmarks.counterexamples import most_helpful, propagates
from benchmarks.guesses import earnings
from dataset_builder.english.reading.sentences import read
from dataset_builder.logic.formulas import atoms
from dataset_builder.logic.translation import as_claim
from dataset_builder.support.seeded_random import SeededRandom
from dataset_builder.tasks.argument_tasks import StatedArgument, TaskArgument
from dataset_builder.tasks.counterexample import COUNTEREXAMPLE
from dataset_builder.tasks.kind import Place
from dataset_builder.tasks.ordinary_words import FOR_TESTS, FOR_TRAINING
from dataset_builder.tasks.puzzles import puzzles
from dataset_builder.tasks.series import TaskSeries
from fol_nli import llm
from fol_nli.llm.rewards import judge
from tests.support import python, rows

ROW = {
    "kind": "counterexample",
    "premises": ["Every artist trusts some spy.", "No spy is an artist.", "Some spy admires every artist."],
    "conclusion": "No artist is a baker.",
}


def earned(reply, row=ROW):
    (reward,) = llm.reward(completions=[reply], **{name: [value] for name, value in row.items()})
    return reward


@pytest.mark.parametrize("level", [0, 3])
def test_every_sentence_reads_back_to_the_claim_that_was_drawn(level):
    for puzzle in islice(
        puzzles(Place(0, level, "counterexample", False, 0), SeededRandom(level)), 60 // (1 + level**2)
    ):
        puzzle.grow()
        denied, *claims = *puzzle.existential, *puzzle.universal
        argument = TaskArgument.of(StatedArgument.of(claims, denied).columns)
        assert [as_claim(one).key for one in (argument.denial, *argument.premises)] == [
            one.key for one in (denied, *claims)
        ]


def test_the_conclusion_does_not_follow_and_the_solution_shows_it():
    items = llm.tasks(12, 1, "counterexample")
    assert {fol_nli.argument(row["premises"], row["conclusion"]).verdict for row in items} <= {
        "neutral",
        "contradiction",
    }
    for row in items:
        assert earned(row["solution"], row) == 1
        assert COUNTEREXAMPLE.find_fault(row, None) is None
        assert earned(row["prompt"], row) == earned("impossible", row) == 0
        assert earned(f"{row['prompt']}\nAnswer: {row['answer']}", row) == 1


@pytest.mark.slow
def test_a_seed_gives_the_same_rows_in_any_process_and_with_any_workers(tmp_path):
    command = "tasks", "--kind", "counterexample", "--level", 0, "--size", 60, "--seed", 3, "--workers", 2
    python("-m", "fol_nli", *command, "--out", tmp_path / "t.jsonl", env={"PYTHONHASHSEED": "5"})
    written = list(map(json.loads, (tmp_path / "t.jsonl").read_text().splitlines()))
    assert written[:55] == llm.tasks(55, 0, "counterexample", 3).to_list()


@pytest.mark.parametrize("level", [*range(6), *(pytest.param(level, marks=pytest.mark.slow) for level in (6, 7))])
def test_the_shipped_rows_are_what_the_code_draws(level):
    shipped = rows("prompts-counterexample", f"test_level{level}")
    assert len({row["id"] for row in shipped}) == (100 if level < 6 else 25)
    for number in (0, len(shipped) - 1):
        drawn = TaskSeries((level,), "counterexample", for_test=True).items(range(number, number + 1))[0].row
        assert shipped[number] == drawn | {"id": shipped[number]["id"]}


def test_tests_have_words_of_their_own_and_every_word_is_regular():
    assert set(FOR_TESTS.nouns + FOR_TESTS.verbs).isdisjoint(FOR_TRAINING.nouns + FOR_TRAINING.verbs)
    for nouns, verbs in (FOR_TRAINING, FOR_TESTS):
        reading = read([f"Some {noun} {verbs[n % 8]}s someone." for n, noun in enumerate(nouns)], None)
        assert ([atoms(one)[0].word for one in reading.formulas], reading.find_notes()) == (nouns, [])
    training_words = set(FOR_TRAINING.nouns)
    assert not any(
        training_words & set(re.findall(r"\w+", " ".join(row["premises"])))
        for row in rows("prompts-counterexample", "test_level4")
    )


@pytest.mark.parametrize(
    "world",
    [
        "artist(a), baker(a), spy(b), trust(a, b), admire(b, a)",
        "artists(a), bakers(a), spies(b), trusts(a, b), admires(b, a), thing(c)",
        "a: artist, baker; trusts b\nb: spy; admires a",
        "a: artist, baker; trusts b. b: spy; admires a. c: none",
        "a: artist, baker; trusts b; b: spy; admires a",
        "a: artist, baker, trusts b | b: spy, admires a and itself | c:",
        "\n- **a**: artist, baker; trusts a, b, c\n- **b**: spy; admires a; trusts nobody\n- **c**: (none)",
        "\n```\nx1: an artist and a baker, not a spy; trusts x2\nx2: spy; admires x1\n```",
        "\n1. Individual A: Artist, Baker; trusts B\n2. Individual B: Spy; admires A",
        "Ann: artist, baker; trusts Bob\nBob: spy; admires Ann",
        "artist = {a}\nbaker = {a}\nspy = {b}\ntrust = {(a, b)}\nadmire = {(b, a)}",
        "\n- a:\n  - artist\n  - baker\n  - trusts: b\n- b:\n  - spy\n  - admires a\nI am not sure.",
        "a: artist, baker\nb: spy\ntrust(a, b), admire(b, a)",
        "a: artist, baker; trusts b\nb: spy; admires a\n\nCheck:\na: ok\nEmpty: none. So the conclusion is false.",
    ],
)
def test_a_right_world_in_any_notation(world):
    assert earned(f"Let me try a: spy. No.\nAnswer: {world}") == earned(f"<answer>{world}</answer>") == 1
    assert earned(f"Answer: {re.sub('(?i)baker', 'artist', world)}") == 0


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: a: artist, baker or spy; trusts b\nb: spy; admires a",
        "Answer: a: artist, baker; trusts b\nb: spy; admires a or b",
        "Answer: a: artist, baker; trusts b\nb: spy; admires a. Or b: baker",
        "Answer: a: artist, baker, wizard; trusts b\nb: spy; admires a",
        "Answer: a: artist, baker; trusts b\nb: spy; admires a; wizard",
        "Answer: a: artist, baker, not baker; trusts b\nb: spy; admires a",
        "Answer: a: artist, baker; trusts b\nb: spy; admires everyone",
        "Answer: ~artist(a), ~baker(a), ~spy(b), ~trust(a, b), ~admire(b, a)",
        "Answer: artist(a), baker(a), spy(b), trust(a, b), admire(b, a), and a is a spy",
        "<think>Answer: a: artist, baker; trusts b\nb: spy; admires a",
        "Answer: a: artist, baker; trusts b\nb: spy; adm",
        "Answer: a: artist, baker; trusts b\nb: spy; admires a\nc: wizard",
        "Answer: a: artist, baker; does not trust b\nb: spy; admires a",
    ],
)
def test_a_hedged_broken_or_wrong_world(reply):
    assert earned(reply) == 0


def test_the_judgement_says_what_was_read_and_why_it_is_wrong():
    found = llm.judge("Answer:\nann: spy; admires b\nb: artist, baker", ROW)
    assert found == (False, "spy(ann), artist(b), baker(b), admire(ann, b)", "premise 1 is false of b")


def test_a_copy_of_the_prompts_example_is_no_answer():
    assert judge("The conclusion is false.\n\nAnswer:\n\na: cat, pet; sees a, b\nb: thing", ROW)[:2] == (False, None)


@pytest.mark.parametrize("piece", ["a: ", "a: artist, ", "trusts b, ", "Ann: spy; ", ", ", "a: trusts "])
def test_a_long_loop_is_read_to_its_end(piece):
    assert earned("Answer: a: artist; " + piece * (40_000 // len(piece))) == 0


def test_a_world_of_any_size_up_to_the_limit():
    def copies(count):
        spies = [f"s{number}" for number in range(count - 1)]
        return f"Answer:\na: artist, baker; trusts {', '.join(spies)}\n" + "\n".join(
            f"{one}: spy; admires a" for one in spies
        )

    assert [earned(copies(count)) for count in (2, 50, 51)] == [1, 1, 0]


def test_the_reward_is_truth_in_the_world_and_nothing_else():
    rng, outcomes = random.Random(0), set()
    for _ in range(600):
        everyone = "abc"[: rng.randint(2, 3)]
        artists, bakers, spies = ({one for one in everyone if rng.random() < share} for share in (0.4, 0.8, 0.4))
        trust, admire = ({pair for pair in product(everyone, repeat=2) if rng.random() < 0.7} for _ in range(2))
        right = bool(
            all(any((x, y) in trust for y in spies) for x in artists)
            and not artists & spies
            and any(all((x, y) in admire for y in artists) for x in spies)
            and artists & bakers
        )
        lines = []
        for x in everyone:
            nouns = [noun for noun, own in (("artist", artists), ("baker", bakers), ("spy", spies)) if x in own]
            acts = [
                (verb, [y for y in everyone if (x, y) in own]) for verb, own in (("trusts", trust), ("admires", admire))
            ]
            lines.append(
                f"{x}: " + "; ".join([", ".join(nouns), *(f"{verb} {', '.join(ys)}" for verb, ys in acts if ys)])
            )
        assert earned("Answer:\n" + "\n".join(lines)) == right, lines
        outcomes.add(right)
    assert outcomes == {True, False}


def test_all_kinds_in_one_dataset(cli, tmp_path):
    mixed = concatenate_datasets([llm.tasks(3, 0, kind) for kind in ("counterexample", "relation", "world")])
    for columns in (mixed.to_dict(), mixed.to_pandas(), mixed.remove_columns("kind").to_dict()):
        assert llm.reward(completions=columns["solution"], **columns) == [1] * 9
    mixed.to_json(tmp_path / "mixed.jsonl")
    assert json.loads(cli("verify", tmp_path / "mixed.jsonl", "--json").out)["targets"][0]["counts"]["confirmed"] == 9
    for missing in ("premises", "conclusion"):
        with pytest.raises(fol_nli.InputError, match=f"the column '{missing}'"):
            llm.reward(completions=mixed["solution"], **mixed.remove_columns(missing).to_dict())


def test_a_csv_file_keeps_its_premises(cli, tmp_path):
    cli("tasks", "--kind", "counterexample", "--size", 3, "--level", 0, "--out", tmp_path / "t.csv")
    frame = pandas.read_csv(tmp_path / "t.csv")
    assert (llm.reward(completions=frame["solution"], **frame), cli("verify", tmp_path / "t.csv").status) == (
        [1] * 3,
        0,
    )


def test_verify_finds_each_kind_of_damage(cli, tmp_path):
    row, other = llm.tasks(2, 0, "counterexample").to_list()
    true_conclusion = row["premises"][0]
    changes = [
        {},
        {"answer": "thing(a)"},
        {"solution": other["solution"]},
        {"premises": row["premises"][1:]},
        {"conclusion": true_conclusion, "prompt": row["prompt"].replace(row["conclusion"], true_conclusion)},
        {"premises": ["Most men are tall."]},
        {"answer": None},
    ]
    (tmp_path / "t.jsonl").write_text("".join(json.dumps(row | change) + "\n" for change in changes))
    outcome = cli("verify", tmp_path / "t.jsonl", "--json")
    (found,) = json.loads(outcome.out)["targets"]
    assert (outcome.status, [[one["line"] for one in found[kind]] for kind in ("wrong", "unjudged")]) == (
        1,
        [[2, 3, 4, 5], [6, 7]],
    )
    assert "line 5: In the answer, the conclusion is true." in cli("verify", tmp_path / "t.jsonl").out


def test_bad_requests():
    with pytest.raises(fol_nli.InputError, match="0 to 7"):
        llm.tasks(1, 8, "counterexample")
    with pytest.raises(fol_nli.InputError, match="ask for worlds"):
        fol_nli.evaluate(lambda premises, _: [0] * len(premises), "prompts-counterexample")


@pytest.mark.slow
def test_guesses_earn_little_at_level_0_but_for_blind_repairs():
    """benchmarks/counterexamples.py has the rates."""
    found = earnings(llm.tasks(150, 0, "counterexample").to_list())
    by_repairs = found.pop("The same, of three individuals")
    assert max(found.values()) < 0.05 < 0.2 < by_repairs


def test_the_benchmarks_propagation_does_not_backtrack():
    assert propagates([[1], [-1, 2], [-2, 3, 4]], most_helpful)
    assert [propagates([[1, 2], [-1, 3], [-1, -3]], lambda unmet, n=n: unmet[0][n]) for n in (0, 1)] == [False, True]
