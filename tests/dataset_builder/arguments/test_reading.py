import random

import pytest
from dataset_builder.languages.nested.syntax.plain_english import PlainEnglish

import fol_nli
from dataset_builder.engine.concepts import Claim, Noun, Phrase, conjunction, opposite
from dataset_builder.english.phrases import as_sentence
from dataset_builder.english.reading import read
from dataset_builder.english.word_forms import WordForms
from dataset_builder.lexicon.axioms import Term
from dataset_builder.logic.notation import readable


def keys(*sentences):
    return [one.statement.key for one in read(sentences, None).sentences]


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
        ("Mary Smith watches no one", "¬∃x watch(Mary Smith,x)"),
        ("All men are famous!", "∀x(man(x) → famous(x))"),
        ("Some Äpfel are 猫", "∃x(Äpfel(x) ∧ 猫(x))"),
    ],
)
def test_formulas(sentence, formula):
    assert readable(read([sentence], None).sentences[0].statement.formula) == formula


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
        ("Only men are mortal", "'Only' .* 'All bakers are artists'"),
        ("The cat is a pet", "'The' is outside"),
        ("Every man loves Mary", "'Mary' .* name can only be the subject"),
        ("Every man whom Mary loves is happy", "'Mary' .* name can only be the subject"),
        ("Cats chase mice", "'all mice' or 'some mice'"),
        ("All dogs bark", "'bark' has no object.* 'is a barker'"),
        ("All red cars are fast", "'red-cars'"),
        ("Socrates is a wise man", "'wise-man', or 'man that is wise'"),
        ("Socrates was a man", "'was' .* present tense"),
        ("Socrates loved every man", "'loved'"),
        ("Every man loves any dog", "'any' is clear only under a negation"),
        ("Every man loves himself", "'himself'"),
        ("All birds can fly", "'can' .* fliers"),
        ("All men, who are mortal, are animals", "comma before 'who'"),
        ("All men are mortal. Socrates is a man.", "'mortal.' is not a word"),
        ("Is Socrates mortal?", "'mortal\\?'"),
        ("Cat is a pet", "'Cat' is a name here, but a noun elsewhere"),
        ("Socrates and Plato are men", "one subject"),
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
        ([f"All n{number} are mortal" for number in range(150)], "more than 150 nouns"),
        ([f"All men see some n{number}" for number in range(33)], "more than 32 different phrases"),
        (["Ann sees " + "someone who sees " * 60 + "someone"], "more than 32"),
        (["Ann " + "both " * 240 + "is a cat"], "more than|Premise 1"),
        (["Ann is " + " or ".join(f"n{number} and m{number}" for number in range(60))], "two ways"),
    ],
)
def test_limits(premises, said):
    with pytest.raises(fol_nli.InputError, match=said):
        fol_nli.argument(premises)


def test_notes_point_out_likely_slips():
    premises = ["All Europeans are mortal", "Socrates is a Europian", "A dog is an animal", "All n10 are n11"]
    assert fol_nli.argument(premises, "Sokrates is mortal").notes == [
        "'European' and 'Europian' were read as different words.",
        "'Socrates' and 'Sokrates' were read as different words.",
        "Premise 3 was read as: Some dog is an animal.",
    ]


def random_concept(dice, depth):
    if depth and dice.random() < 0.4:
        filler = conjunction(random_concept(dice, depth - 1) for _ in range(dice.choice([0, 1, 1, 2, 2])))
        concept = Phrase(Term(dice.choice(["trust", "watch"]), dice.random() < 0.5), dice.random() < 0.3, filler)
    elif depth and dice.random() < 0.4:
        concept = conjunction(random_concept(dice, depth - 1) for _ in range(dice.randint(2, 3)))
    else:
        concept = Noun(dice.choice(["artist", "baker", "judge", "mouse", "tall", "rich"]))
    return opposite(concept) if dice.random() < 0.4 else concept


@pytest.mark.parametrize("personal", [True, False])
def test_a_written_sentence_reads_back_with_the_same_meaning(personal):
    dice, english = random.Random(personal), PlainEnglish(WordForms(adjectives={"tall", "rich"}, personal=personal))
    for _ in range(800):
        concept = conjunction(random_concept(dice, dice.randint(1, 3)) for _ in range(dice.randint(1, 3)))
        claim = dice.choice([Claim(True, concept), Claim(False, concept), Claim(True, concept, "Ann")])
        sentence = as_sentence(english.claim(claim))
        assert keys(sentence) == [claim.key], sentence
