import json
import random

import pytest

import fol_nli
from dataset_builder.english.reading.sentences import read
from dataset_builder.english.words.word_forms import WordForms
from dataset_builder.english.writing.phrases import Phrases, as_sentence
from dataset_builder.evidence.outside_provers import ProverAnswer, prover_named
from dataset_builder.logic.concepts import Named, Nothing, Noun, Phrase, Something, conjunction, opposite
from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Iff, Implies, Or, Xor, negated_if
from dataset_builder.logic.notation import readable, without_outer_brackets
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.translation import as_claim
from tests.support import known_faults


def keys(*sentences):
    return [as_claim(one).key for one in read(sentences, None).formulas]


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        ("Dancers are artists.", "∀x(dancer(x) → artist(x))"),
        ("Some bakers aren’t chemists", "∃x(baker(x) ∧ ¬chemist(x))"),
        ("Not every artist is a baker.", "¬∀x(artist(x) → baker(x))"),
        ("No editor trusts any judge.", "¬∃x(editor(x) ∧ ∃y(judge(y) ∧ trust(x,y)))"),
        ("Every Roman loves some German.", "∀x(Roman(x) → ∃y(German(y) ∧ love(x,y)))"),
        ("Some guards do not admire every miner.", "∃x(guard(x) ∧ ¬∀y(miner(y) → admire(x,y)))"),
        (
            "Everyone who is not a guard and trusts every farmer is an editor.",
            "∀x((¬guard(x) ∧ ∀y(farmer(y) → trust(x,y))) → editor(x))",
        ),
        (
            "No lawyer whom some judge trusts is a baker or a dancer.",
            "¬∃x((lawyer(x) ∧ ∃y(judge(y) ∧ trust(y,x))) ∧ (baker(x) ∨ dancer(x)))",
        ),
        ("Mary Smith watches no one", '¬∃x watch("Mary Smith",x)'),
        ("All men are famous!", "∀x(man(x) → famous(x))"),
        ("Some Äpfel are 猫", "∃x(Äpfel(x) ∧ 猫(x))"),
    ],
)
def test_formulas(sentence, formula):
    assert readable(read([sentence], None).formulas[0]) == formula


@pytest.mark.parametrize(
    "spellings",
    [
        "All mice are geese|Every mouse is a goose|EACH MOUSE IS A GOOSE|Mice are geese|No mouse is a non-goose",
        "All people carry some children|Every person carries a child|Anyone who is a person carries at least one child",
        "All cacti have some leaves|Every cactus has a leaf",
        "All buses kiss all foxes|Every bus kisses every fox",
        "All sheep are species|Every sheep is a species",
        "All horses use some houses|Every horse uses a house",
        "All Greeks talk-to all wolves|Every Greek talks-to every wolf",
        "All As are Bs|All A are B|Every A is a B|all a are b",
        "Nobody is a cat|There are no cats|It is not the case that anything is a cat|Everything isn't a cat",
        "Ann is neither a cat nor a dog|Ann is not a cat and not a dog|Ann is not (a cat or a dog)",
        "Ann is a cat, a dog, or a rat|Ann is either a cat or a dog or a rat|Ann either is a cat or is a dog or a rat",
        "Ann is a cat but not a dog|Ann is not a dog but a cat|Ann is both a cat and no dog",
        "Ann sees no cat and no dog|Ann does not see any cat or any dog|Ann neither sees a cat nor sees a dog",
        "Cats which see no dogs are pets|All cats that not see some dogs are pets|Every cat that sees no dog is a pet",
    ],
)
def test_spellings_of_one_meaning(spellings):
    assert len(set(keys(*spellings.split("|")))) == 1


@pytest.mark.parametrize(
    ("sentence", "said"),
    [
        ("Most men are mortal", "'Most' is outside .* 'Some bakers"),
        ("Cats chase mice", "'all mice' or 'some mice'"),
        ("Socrates was a man", "'was' .* present tense"),
        ("Socrates loved every man", "'loved'"),
        ("Every man loves any dog", "'any' is clear only under a negation"),
        ("All birds can fly", "'can' .* 'All birds fly'"),
        ("All men, who are mortal, are animals", "comma before 'who'"),
        ("All men are mortal. Socrates is a man.", "'mortal.' is not a word"),
        ("Is Socrates mortal?", "'mortal\\?'"),
        ("Cat is a pet", "'Cat' is a name here, but 'cat' is a kind elsewhere"),
        ("Socrates and Plato are men", "Subjects cannot be joined"),
        ("Ann is a cat and a dog or a rat", "two ways. Write 'Ann .*' or 'Ann .*'"),
        ("Ann is not a cat or a dog", "two ways"),
        ("Dogs do not see every cat or hate every rat", "two ways"),
        ("Ann sees some cat that sees some dog and sees some rat", "two ways"),
        ("Every (man is) mortal", "Parentheses"),
        ("Every (man is mortal", "never closed"),
        ("", "is empty"),
        ("man " * 300, "limit is 250"),
    ],
)
def test_what_is_outside_is_refused_with_its_number_and_a_form_that_would_do(sentence, said):
    with pytest.raises(fol_nli.SentenceError, match=f"^Premise 2.*{said}"):
        fol_nli.argument(["All cats are pets", sentence])


def test_both_spellings_of_an_ambiguous_sentence_are_accepted():
    with pytest.raises(fol_nli.SentenceError) as refusal:
        fol_nli.argument([], "Every man sees some cat and sees some dog or sees some rat")
    assert len(set(keys(*str(refusal.value).split("'")[3::2]))) == 2


@pytest.mark.parametrize(
    ("premises", "said"),
    [
        (["All men are mortal"] * 501, "501 premises. The limit is 500"),
        (["Ann sees " + "someone who sees " * 60 + "someone"], "more than 40 clauses"),
        (["Ann " + "both " * 240 + "is a cat"], "more than|Premise 1"),
        (["Ann is " + " or ".join(f"n{number} and m{number}" for number in range(60))], "(two|too many) ways"),
    ],
)
def test_limits(premises, said):
    with pytest.raises(fol_nli.InputError, match=said):
        fol_nli.argument(premises)


def test_notes_point_out_likely_slips():
    premises = ["All Europeans are mortal", "Socrates is a Europian", "A dog is an animal", "All n10 are n11"]
    assert fol_nli.argument(premises, "Sokrates is mortal").notes == [
        "Premise 3 was read as: Every dog is an animal.",
        "'European' and 'Europian' were read as different words.",
        "'Socrates' and 'Sokrates' were read as different words.",
    ]


def random_concept(dice, depth):
    if depth and dice.random() < 0.4:
        filler = conjunction(random_concept(dice, depth - 1) for _ in range(dice.choice([0, 1, 1, 2, 2])))
        concept = Phrase(SignedWord(dice.choice(["trust", "watch"]), dice.random() < 0.5), dice.random() < 0.3, filler)
    elif depth and dice.random() < 0.4:
        concept = conjunction(random_concept(dice, depth - 1) for _ in range(dice.randint(2, 3)))
    else:
        concept = Noun(dice.choice(["artist", "baker", "judge", "mouse", "tall", "rich"]))
    return opposite(concept) if dice.random() < 0.4 else concept


@pytest.mark.parametrize("personal", [True, False])
def test_a_written_sentence_reads_back_with_the_same_meaning(personal):
    dice, english = random.Random(personal), Phrases(WordForms(adjectives={"tall", "rich"}, personal=personal))
    for _ in range(800):
        concept = conjunction(random_concept(dice, dice.randint(1, 3)) for _ in range(dice.randint(1, 3)))
        claim = dice.choice([Something(concept), Nothing(concept), Named(concept, "Ann")])
        sentence = as_sentence(english.claim(claim))
        assert keys(sentence) == [claim.key], sentence


GRAMMAR = {
    "Every dog barks.": "∀x(dog(x) → barks(x))",
    "Birds fly.": "∀x(bird(x) → flies(x))",
    "Rex does not bark.": "¬barks(Rex)",
    "Everyone admires Ann.": "∀x admire(x,Ann)",
    "The cat does not chase the bald eagle.": '¬chase("the cat","the bald eagle")',
    "Cicero is Tully.": "Cicero = Tully",
    "Ann is not Bob.": "Ann ≠ Bob",
    "If Ann is big, then Bob is red.": "big(Ann) → red(Bob)",
    "Ann is big or Bob is red.": "big(Ann) ∨ red(Bob)",
    "Ann is big unless Bob is red.": "¬red(Bob) → big(Ann)",
    "Ann is big only if Bob is red.": "big(Ann) → red(Bob)",
    "Ann is big if and only if Bob is red.": "big(Ann) ↔ red(Bob)",
    "Ann is big or Bob is red, but not both.": "big(Ann) ⊕ red(Bob)",
    "Either Ann is big or Bob is red but not both.": "big(Ann) ⊕ red(Bob)",
    "If someone is big and they like Ann then they are red.": "∀x((big(x) ∧ like(x,Ann)) → red(x))",
    "Every barber shaves himself.": "∀x(barber(x) → shave(x,x))",
    "Big, red things are kind.": "∀x((big(x) ∧ red(x)) → kind(x))",
    "Rex is a brown dog.": "brown(Rex) ∧ dog(Rex)",
    "Every police officer is brave.": "∀x(police-officer(x) → brave(x))",
    "Ann talks to Bob.": "talk-to(Ann,Bob)",
    "Some friend of Ann is a baker.": "∃x(friend-of(x,Ann) ∧ baker(x))",
    "A certain dog is brown.": "∃x(dog(x) ∧ brown(x))",
    "One of the dogs is brown.": "∃x(dog(x) ∧ brown(x))",
    "All the dogs are brown.": "∀x(dog(x) → brown(x))",
    "All of the dogs are brown.": "∀x(dog(x) → brown(x))",
    "None of the dogs is brown.": "¬∃x(dog(x) ∧ brown(x))",
    "Only birds fly.": "∀x(flies(x) → bird(x))",
    "Only dogs are loyal.": "∀x(loyal(x) → dog(x))",
    "Some C is not B.": "∃x(C(x) ∧ ¬B(x))",
    "All A are B.": "∀x(A(x) → B(x))",
    "A dog is an animal.": "∀x(dog(x) → animal(x))",
    "Every wumpus is not red.": "∀x(wumpus(x) → ¬red(x))",
    "Wumpuses are tumpuses.": "∀x(wumpus(x) → tumpus(x))",
    "all men are mortal": "∀x(man(x) → mortal(x))",
    "socrates is a man": "man(Socrates)",
    "The barber shaves everyone who does not shave himself.": '∀x(¬shave(x,x) → shave("the barber",x))',
    "Everyone who loves Ann loves Bob.": "∀x(love(x,Ann) → love(x,Bob))",
}


@pytest.mark.parametrize(("sentence", "formula"), GRAMMAR.items())
def test_each_construction(sentence, formula):
    assert without_outer_brackets(read([sentence], None).formulas[0]) == formula


def random_sentence(dice, depth):
    """With names anywhere, verbs that have no object, and joined sentences."""
    if depth and dice.random() < 0.7:
        whole = dice.choice([And, Or, Implies, Iff, Xor])(
            random_sentence(dice, depth - 1), random_sentence(dice, depth - 1)
        )
        return negated_if(dice.random() < 0.2, whole)

    def property_of(one, nesting):
        other = dice.choice(["Ann", "Bob", one])
        simple = [Atom(dice.choice(["artist", "judge", "rich", "sings"]), (one,)), Atom("trust", (one, other))]
        if nesting:
            inner = "y" if one != "y" else "z"
            simple.append(Exists(inner, And(property_of(inner, 0), Atom("trust", (one, inner)))))
            simple.append(dice.choice([And, Or])(property_of(one, 0), property_of(one, 0)))
        return negated_if(dice.random() < 0.3, dice.choice(simple))

    if dice.random() < 0.5:
        return property_of(dice.choice(["Ann", "Bob"]), 1)
    quantifier, connective = dice.choice([(ForAll, Implies), (Exists, And)])
    return quantifier("x", connective(property_of("x", 1), property_of("x", 1)))


def test_a_written_formula_reads_back_as_an_equivalent_one():
    dice, context = random.Random(0), ["Every rich artist trusts some judge who sings."]
    voice, z3 = read(context, None).voice, prover_named("z3")
    for _ in range(600):
        formula = random_sentence(dice, dice.randint(0, 2))
        sentence = as_sentence(voice.clause(formula))
        assert z3.ask([Xor(formula, read([*context, sentence], None).formulas[1])], 5) is ProverAnswer.REFUTED, sentence


@pytest.mark.parametrize(
    "row",
    [row for name in ("english", "arguments", "more_arguments") for row in known_faults(name)],
    ids=lambda row: row["premises"][0],
)
def test_the_known_faults(row):
    try:
        outcome = fol_nli.argument(row["premises"], row.get("conclusion")).verdict
    except fol_nli.InputError:
        outcome = "refused"
    assert outcome in row["right"]


def test_most_of_neubaroco_is_read_and_gets_its_authors_labels(reference, cli):
    path = reference / "arguments/neubaroco.jsonl"
    (found,) = json.loads(cli("verify", path, "--nonempty", "--workers", 1, "--json").out)["targets"]
    counts = found["counts"]
    assert counts["malformed"] <= 0.15 * sum(counts.values())
    # Most of the other labels need knowledge of the world, such as that men are male. Five are not the classical ones.
    assert (counts["agree"] >= 300, sum(row["verdict"] != "neutral" for row in found["disagree"])) == (True, 5)
