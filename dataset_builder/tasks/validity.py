"""Validity tasks: does the conclusion follow? `valid` must cite premises that are enough, and `invalid` give a world.

A draw is two twins. The valid one has a last sentence that leaves no model of any size. The invalid one has that
sentence with one sign changed, which leaves a model. This follows the SR pairs of Selsam and others (2019).
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from math import ceil
from typing import Any, NamedTuple

from dataset_builder.budget import Budget, OverBudget
from dataset_builder.engine.concepts import Concept, Nothing, Something, conjunction, conjuncts, opposite
from dataset_builder.engine.general.cases import refutation
from dataset_builder.engine.general.outline import Outline
from dataset_builder.engine.reasoner import Reasoner, Refuted, Satisfied, Unknown
from dataset_builder.engine.translation import as_claim, sentence_of
from dataset_builder.english.reading import MAX_PREMISES
from dataset_builder.errors import InputError
from dataset_builder.logic.formulas import Formula, symbols_of
from dataset_builder.logic.model_checker import is_model
from dataset_builder.logic.proof_checker import checked
from dataset_builder.seeded_random import SeededRandom
from dataset_builder.tasks.argument_tasks import ARGUMENT_COLUMNS, TaskArgument, flaw_of_replies, prompt_body, stated
from dataset_builder.tasks.kind import NO_ANSWER, SHARED_COLUMNS, Ask, Item, Judgement, Kind, Place, TaskRow, TestSet
from dataset_builder.tasks.lazy_answers import nearest_premises, yields_to_repairs
from dataset_builder.tasks.puzzles import Puzzle, puzzles, small_world
from dataset_builder.tasks.replies.cleaning import addressed_text
from dataset_builder.tasks.replies.rule import Unreadable, read_answer
from dataset_builder.tasks.replies.worlds import MAX_INDIVIDUALS, NO_KIND, GivenWorld, as_entries, as_facts
from dataset_builder.tasks.worked import LAST_WORKED_LEVEL, flaw_of_steps, proof_in_steps, world_in_steps

VALID, INVALID = "valid", "invalid"
_LIMIT_FOR_A_PREMISE, _LARGEST_SHARE, _LAST_SENTENCES = 1.25, 0.8, 6
_FEWEST_NEEDED = (3, 4, 8, 12, 20, 20, 20)
"""By level."""
_LAST_GUESSED_LEVEL = 3
_STEPS_TO_JUDGE, _STEPS_TO_WRITE_A_PROOF, _SIZES_TO_TRY = 10_000_000, 2_500_000, (1, 2, 3, 5)

_QUESTION = "Does the conclusion of this argument follow from its premises?"
_PROMPT = f"""\
{_QUESTION} Either answer needs a certificate.

{{body}}

If it follows, cite at most {{limit}} premises from which alone it follows, and end your reply like this:
Answer: valid, by premises 4, 7, 12

If it does not, give a world in which every premise is true and the conclusion is false. Three individuals are then \
enough, and you may use up to {MAX_INDIVIDUALS}. List all that is true in it, in the argument's words: whatever you do \
not list is false. With other words, if a is a cat and a pet, a sees a and b, and b is none of these, you would end \
like this:
Answer: invalid
a: cat, pet; sees a, b
b: {NO_KIND}"""

_VERDICT = re.compile(r"(?:(?:the argument|it) is )?(?:(?P<invalid>invalid|not valid)|valid)\b(?![ ,]*(?:or\b|/|\?))")
_LEAD_IN = re.compile(
    r"(?:[\s,.:;—(]|\b(?:by|from|using|with|because|of|the"
    r"|a(?= (?:world|counterexample))|world|counterexample|premises?|certificate)\b){0,40}"
)
_CITED = re.compile(r"(?:[\s,;()]|\b(?:and|premises?)\b){0,12}p?(\d{1,9})(?: to p?(\d{1,9}))?\b")


def _draw(place: Place) -> list[Item]:
    rng = SeededRandom(*place)
    lean = rng.choice([1, -1])
    return next(filter(None, (_items(puzzle, place.level, lean, rng) for puzzle in puzzles(place, rng))))


class _Twins(NamedTuple):
    denied: Something
    """What the conclusion denies."""
    premises: list[Something | Nothing]
    """Of the valid twin."""
    others: list[Something | Nothing]
    needed: list[int]
    limit: int


def _twins_of(puzzle: Puzzle, level: int, lean: int, rng: SeededRandom) -> _Twins | None:
    """Tries some sentences that would end the puzzle's growth. It is left with the claims of the invalid twin."""
    outline = Outline()
    literal_of = cache(lambda claim: outline.ground.asserted(sentence_of(claim)))

    def conflict(claims: Iterable[Something | Nothing]) -> bool:
        return outline.conflict(list(map(literal_of, claims)))

    for _ in range(_LAST_SENTENCES):
        # The premises alone must have a world, so the conclusion denies a claim that the conflict needs.
        if not (denied := puzzle.to_blame(last := puzzle.grow(), rng)):
            continue
        (other,) = (one for one in puzzle.existential if one is not denied)
        premises: list[Something | Nothing] = rng.shuffled([other, *puzzle.universal, last])
        known = {one.key for one in premises}
        near_misses = (one for one in rng.shuffled(_near_misses(last, puzzle, denied, lean)) if one.key not in known)
        if len(premises) > MAX_PREMISES or not (replacement := next(filter(puzzle.allows, near_misses), None)):
            continue
        if not conflict([denied, *premises]):  # It may have ruled out the worlds of three individuals, and no others.
            continue
        needed = outline.needed(list(map(literal_of, premises)), literal_of(denied))
        limit = ceil(_LIMIT_FOR_A_PREMISE * len(needed))
        if len(needed) < _FEWEST_NEEDED[level] or limit > _LARGEST_SHARE * len(premises):
            continue
        lazy_choices = ([premises[at] for at in choice] for choice in nearest_premises(premises, denied, limit))
        if not any(conflict([denied, *choice]) for choice in lazy_choices):
            puzzle.add(replacement)
            return _Twins(denied, premises, [replacement if one is last else one for one in premises], needed, limit)
    return None


def _items(puzzle: Puzzle, level: int, lean: int, rng: SeededRandom) -> list[Item] | None:
    if not (twins := _twins_of(puzzle, level, lean, rng)) or puzzle.is_easy():
        return None
    denied, premises, others, needed, limit = twins
    if level <= _LAST_GUESSED_LEVEL and yields_to_repairs([denied, *others], rng):
        return None

    proof, steps, world = "", "", puzzle.first_world()
    if level <= LAST_WORKED_LEVEL:
        proof, (steps, world) = proof_in_steps(premises, denied, needed), world_in_steps(others, denied, world)
    rows = [
        _row(premises, denied, limit, VALID, proof, str(Citation([at + 1 for at in needed]))),
        _row(others, denied, limit, INVALID, steps, f"{INVALID}\n{as_entries(world)}"),
    ]
    pair_id = hashlib.sha256("\t".join(row["prompt"] for row in rows).encode()).hexdigest()[:16]
    return [Item(row | {"pair_id": pair_id}) for row in rng.shuffled(rows)]


def _near_misses(claim: Nothing, puzzle: Puzzle, denied: Something, lean: int) -> list[Nothing]:
    """The claim with one sign changed.

    A sign that ends all models tends to be the rarer one, and the one that the conclusion's exception has. That would
    give the valid twin away. So it is allowed only where `lean` is 1, and its opposite only where that is -1.
    """
    signs = Counter(part.key for one in puzzle.universal for part in conjuncts(one.concept))
    of_exception, own = Counter(part.key for part in conjuncts(denied.concept)), conjuncts(claim.concept)

    def leans_so(part: Concept) -> bool:
        kept, changed = part.key, opposite(part).key
        return min(lean * (signs[changed] - signs[kept]), lean * (of_exception[kept] - of_exception[changed])) >= 0

    return [
        Nothing(conjunction(opposite(part) if part is one else part for part in own)) for one in filter(leans_so, own)
    ]


def _row(
    premises: Sequence[Something | Nothing], denied: Something, limit: int, verdict: str, steps: str, answer: str
) -> dict[str, Any]:
    columns = stated(premises, denied)
    prompt, solution = _PROMPT.format(body=prompt_body(columns), limit=limit), f"{steps}\n\nAnswer: {answer}".lstrip()
    return {"prompt": prompt, "solution": solution, "answer": answer, "verdict": verdict, "limit": limit} | columns


class Citation(NamedTuple):
    numbers: list[int]

    def __str__(self) -> str:
        return f"{VALID}, by premises {', '.join(map(str, self.numbers))}" if self.numbers else VALID


def _read(argument: TaskArgument, text: str) -> Citation | GivenWorld | str | None:
    """A certificate, or else `invalid` if that comes with none."""
    if not (verdict := _VERDICT.match(text)):
        return None
    at = lead_in.end() if (lead_in := _LEAD_IN.match(text, verdict.end())) else verdict.end()
    if verdict["invalid"]:
        return argument.read_world(text[at:]) or INVALID
    numbers: set[int] = set()
    while (cited := _CITED.match(text, at)) and not (numbers and "\n\n" in cited[0]):
        first, last = int(cited[1]), int(cited[2] or cited[1])
        numbers.update({first, last}, range(first, min(last, len(argument.premises))))
        at = cited.end()
    if re.match(r"[ ,]*(?:or\b|/)", text[at:]):
        raise Unreadable("the reply offers several sets of premises")
    return Citation(sorted(numbers))


def _judge(text: str, row: TaskRow) -> Judgement:
    argument = TaskArgument.of(row)
    answer = read_answer(text, partial(_read, argument))
    if isinstance(answer, GivenWorld):
        return argument.judge_world(answer)._replace(answer=f"{INVALID}: {answer}")
    if not isinstance(answer, Citation):
        return Judgement(False, answer, "it gives no world") if answer else NO_ANSWER
    is_right, reason = _judge_citation(answer.numbers, argument, _limit_of(row))
    return Judgement(is_right, str(answer), reason)


def _limit_of(row: TaskRow) -> int:
    try:
        return int(float(row["limit"]))
    except (TypeError, ValueError):
        raise InputError(f"The column 'limit' should hold a whole number, not {row['limit']!r:.60}.") from None


def _judge_citation(numbers: list[int], argument: TaskArgument, limit: int) -> tuple[bool, str]:
    """Whether it is right, and why."""
    if unknown := [number for number in numbers if not 1 <= number <= len(argument.premises)]:
        return False, f"there is no premise {unknown[0]}"
    if not numbers:
        return False, "it cites no premise"
    if len(numbers) > limit:
        return False, f"it cites {len(numbers)} premises, and the limit is {limit}"
    sentences = [argument.denial, *(argument.premises[number - 1] for number in numbers)]
    budget = Budget(_STEPS_TO_JUDGE)
    with suppress(OverBudget):
        outcome = _decide(sentences, budget)
        if isinstance(outcome, Refuted):
            return True, f"the conclusion follows from the cited premises, {_grounds(outcome, budget)}"
        if isinstance(outcome, Satisfied):
            world = outcome.world()
            assert is_model(world, sentences), "The model checker has rejected a world of the engine's."
            return False, f"the cited premises are true and the conclusion is false in this world: {as_facts(world)}"
    return False, f"no proof from the cited premises was found in {_STEPS_TO_JUDGE:,} steps"


def _decide(sentences: list[Formula], budget: Budget) -> Satisfied | Refuted | Unknown:
    """Nearly every citation has a small world, or a conflict in outline. The engine gets the rest.

    A refutation's `proof` is one that the checker has accepted.
    """
    claims, given = list(filter(None, map(as_claim, sentences))), set(sentences)
    if len(claims) == len(sentences):
        outline = Outline(budget)
        by_literal = {outline.ground.asserted(one): one for one in sentences}
        if outline.conflict(list(by_literal)):
            write = partial(refutation, outline.ground, by_literal, symbols_of(sentences), budget)
            return Refuted(sentences, lambda: checked(write(), given))
        if world := next(filter(None, (small_world(size, claims, budget) for size in _SIZES_TO_TRY)), None):
            return Satisfied(lambda: world)
    reasoner = Reasoner(sentences, budget=budget)
    if isinstance(outcome := reasoner.decide(sentences), Refuted):
        return Refuted(outcome.used, partial(reasoner.checked_proof, outcome, given))
    return outcome


def _grounds(outcome: Refuted, budget: Budget) -> str:
    """Raises `ProofError` if the engine is wrong.

    A proof by cases can have 200,000 steps where the solver learnt 400 clauses. The citation is no less right for that.
    """
    with suppress(OverBudget), budget.at_most(_STEPS_TO_WRITE_A_PROOF):
        return f"by a checked proof of {len(outcome.proof().steps):,} steps"
    return "by the solver's word, as the proof is too long to write out"


def _flaw(row: TaskRow, ask: Ask | None) -> str | None:
    argument, limit = TaskArgument.of(row), _limit_of(row)
    if flaw := argument.flaw_of_prompt(row.get("prompt")) or flaw_of_replies(row, _judge):
        return flaw
    if _QUESTION in str(row.get("prompt")) and f"at most {limit} premises" not in row["prompt"]:
        return "The prompt states another limit than the column does."
    answer = _read(argument, addressed_text(row["answer"]))
    cited = answer.numbers if isinstance(answer, Citation) else None
    if row.get("verdict", verdict := VALID if cited else INVALID) != verdict:
        return f"The verdict should be {verdict}."
    if ask and cited and ask([argument.denial, *(argument.premises[number - 1] for number in cited)]):
        return "The prover finds that the cited premises are not enough."
    return argument.flaw_of_world(answer, ask) or flaw_of_steps(str(row.get("solution")), argument, cited)


VALIDITY = Kind(
    name="validity",
    question=_QUESTION,
    columns={
        **SHARED_COLUMNS,
        **ARGUMENT_COLUMNS,
        "verdict": "`valid` or `invalid`",
        "limit": "How many premises a reply may cite. Twins have the same",
        "pair_id": (
            "The same for two twins, which stand next to each other, and differ in one premise and in their verdict"
        ),
    },
    needs=("premises", "conclusion", "limit"),
    draw=_draw,
    judge=_judge,
    draws_at_once=(10, 10, 10, 5, 2, 1, 1),
    tests=TestSet(
        (100,) * 5 + (50, 20),
        "prompts-validity",
        "Twin arguments, one valid and one not, to be told apart with a certificate",
    ),
    rows_in_a_draw=2,
    flaw=_flaw,
)
