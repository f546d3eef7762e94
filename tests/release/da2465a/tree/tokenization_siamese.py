"""The tokenizer of all the Siamese models."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any, ClassVar

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BatchEncoding, PreTrainedTokenizerFast

PAD = "[PAD]"


class SiameseTokenizer(PreTrainedTokenizerFast):
    """One token a word, in any letter case. Brackets are skipped, and there is no token for unknown words."""

    model_input_names: ClassVar = ["input_ids", "token_type_ids", "attention_mask"]

    @classmethod
    def from_words(cls, words: Iterable[str]) -> "SiameseTokenizer":
        """Padding gets id 0, `not` id 1, and the words follow in order."""
        normalizer = normalizers.Sequence([normalizers.Lowercase(), normalizers.NFC()])
        tokens = dict.fromkeys([PAD, "not", *map(normalizer.normalize_str, words)])
        backend = Tokenizer(models.WordLevel({token: index for index, token in enumerate(tokens)}))
        backend.normalizer = normalizer
        backend.pre_tokenizer = pre_tokenizers.Split(Regex(r"[\s()]+"), "removed")
        backend.post_processor = processors.TemplateProcessing(single="$A:0", pair="$A:0 $B:1")
        return cls(tokenizer_object=backend, pad_token=PAD)

    @property
    def words(self) -> list[str]:
        """The vocabulary in order, without the padding."""
        vocabulary = self.get_vocab()
        return [word for word in sorted(vocabulary, key=vocabulary.get) if word != PAD]

    def unknown_words(self, texts: Iterable[str]) -> list[str]:
        backend, known = self.backend_tokenizer, set(self.words)
        split = (backend.pre_tokenizer.pre_tokenize_str(backend.normalizer.normalize_str(text)) for text in texts)
        return list(dict.fromkeys(word for words in split for word, _ in words if word not in known))

    def _encode_plus(self, text: Any, text_pair: Any = None, **kwargs: Any) -> BatchEncoding:
        try:
            return super()._encode_plus(text, text_pair, **kwargs)
        except Exception:
            # The backend raises a bare Exception that does not name the word.
            for word in self.unknown_words(_strings([text, text_pair])):
                nearest = get_close_matches(word, self.words, n=1, cutoff=0)[0]
                raise ValueError(f"This model does not know the word {word!r}. Its nearest is {nearest!r}.") from None
            raise


def _strings(nested: Any) -> Iterator[str]:
    if isinstance(nested, str):
        yield nested
    elif isinstance(nested, list | tuple):
        for part in nested:
            yield from _strings(part)
