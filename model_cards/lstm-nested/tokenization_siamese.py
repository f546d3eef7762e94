"""The tokenizer of all the Siamese models."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, ClassVar

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BatchEncoding, PreTrainedTokenizerFast

PAD, CLS, SEP = "[PAD]", "[CLS]", "[SEP]"

_WORD, _FULL_STOP = re.compile(r"[^\s()]+"), re.compile(r"\.\s*\Z")


class SiameseTokenizer(PreTrainedTokenizerFast):
    """One token a word, in any letter case. Brackets and a final full stop are skipped. An unknown word is an error."""

    model_input_names: ClassVar = ["input_ids", "token_type_ids", "attention_mask"]

    @classmethod
    def from_words(cls, words: Iterable[str], class_token: bool = False) -> "SiameseTokenizer":
        """Padding gets id 0, `not` id 1, and the words follow in order.

        With `class_token`, a pair is written as BERT expects it, with two more tokens that come last in the vocabulary.
        """
        normalizer = normalizers.Sequence([normalizers.Lowercase(), normalizers.NFC()])
        special = {"cls_token": CLS, "sep_token": SEP} if class_token else {}
        tokens = dict.fromkeys([PAD, "not", *map(normalizer.normalize_str, words), *special.values()])
        ids = {token: index for index, token in enumerate(tokens)}
        backend = Tokenizer(models.WordLevel(ids))
        backend.normalizer = normalizer
        backend.pre_tokenizer = pre_tokenizers.Split(Regex(r"[\s()]+"), "removed")
        single, second = (f"{CLS} $A {SEP}", f"$B:1 {SEP}:1") if class_token else ("$A:0", "$B:1")
        backend.post_processor = processors.TemplateProcessing(
            single=single, pair=f"{single} {second}", special_tokens=[(one, ids[one]) for one in special.values()]
        )
        return cls(tokenizer_object=backend, pad_token=PAD, **special)

    @property
    def words(self) -> list[str]:
        """The vocabulary in order, without the special tokens."""
        vocabulary = self.get_vocab()
        return [word for word in sorted(vocabulary, key=vocabulary.get) if word not in (PAD, CLS, SEP)]

    def unknown_words(self, texts: Iterable[str]) -> list[str]:
        known = {_fold(word) for word in self.words}
        words = (word for text in texts for word in _WORD.findall(_FULL_STOP.sub("", text)))
        return [word for word in dict.fromkeys(words) if _fold(word) not in known]

    def _encode_plus(self, text: Any, text_pair: Any = None, **kwargs: Any) -> BatchEncoding:
        try:
            return super()._encode_plus(text, text_pair, **kwargs)
        except Exception:  # For a word that it does not know, the backend raises a bare Exception.
            spellings = {_fold(word): word for word in self.get_vocab()}
        return super()._encode_plus(_respelt(text, spellings), _respelt(text_pair, spellings), **kwargs)


def _fold(word: str) -> str:
    """As the labeller compares words. The backend only lowers letters, which keeps `STRASSE` apart from `Straße`."""
    return unicodedata.normalize("NFC", word.casefold())


def _respelt(texts: Any, spellings: dict[str, str]) -> Any:
    """The same text or lists of texts, in the vocabulary's own spelling and without a final full stop."""

    def spelling(word: re.Match[str]) -> str:
        if _fold(word[0]) in spellings:
            return spellings[_fold(word[0])]
        close = get_close_matches(_fold(word[0]), spellings, n=1)
        known = sorted(set(spellings.values()) - {PAD, CLS, SEP})
        hint = f"Did you mean {spellings[close[0]]!r}?" if close else f"It knows: {', '.join(known[:50])}."
        raise ValueError(f"This model does not know the word {word[0]!r}. {hint}")

    if isinstance(texts, list | tuple):
        return type(texts)(_respelt(part, spellings) for part in texts)
    return _WORD.sub(spelling, _FULL_STOP.sub("", texts)) if isinstance(texts, str) else texts
