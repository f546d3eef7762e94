"""The classes of our lm-evaluation-harness tasks. They look at the model's arguments, which the harness passes on."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from lm_eval.api.task import ConfigurableTask

from dataset_builder.support.errors import InputError
from fol_nli.evaluation.harness.outcomes import answer_figures, length_figures, twin_figures
from fol_nli.llm.messages import after_reasoning
from fol_nli.llm.rewards import judge

_CHARACTERS_A_TOKEN = 3
"""Invented words take many tokens, so this errs towards more room."""
_NEARLY_ALL = 0.97
"""Tokenising a reply again may give a few tokens fewer than the model made."""


class GenerationTask(ConfigurableTask):
    """A task that refuses a prompt which leaves no room for the reply. The harness would cut it, and only warn."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config={key: value for key, value in config.items() if key != "class"})

    def construct_requests(self, doc: dict[str, Any], ctx: Any, **options: Any) -> Any:
        request = super().construct_requests(doc, ctx, **options)
        settings = request.arguments[1]
        limit = settings["max_gen_toks"]
        if self._context and self._prompt_tokens(str(ctx)) + limit > self._context:
            raise InputError(
                f"A context of {self._context} tokens has no room for the prompt beside max_gen_toks={limit}. "
                "Raise max_length in --model_args, or pass a smaller --gen_kwargs max_gen_toks=N."
            )
        if not self._context and self._is_served:
            # An API backend assumes a context of 2,048 tokens, and takes `max_gen_toks` out of it. Under this other
            # name the limit goes straight to the server, which knows its own context and refuses what does not fit.
            settings.setdefault("max_tokens", settings.pop("max_gen_toks"))
        return request

    def tokens_in(self, text: str) -> int | None:
        """How many tokens the text has. None if the model's arguments name no tokenizer."""
        return None if self._tokenizer is None else len(self._tokenizer.encode(text, add_special_tokens=False))

    def _prompt_tokens(self, prompt: str) -> float:
        return self.tokens_in(prompt) or len(prompt) / _CHARACTERS_A_TOKEN

    @property
    def _is_served(self) -> bool:
        return "base_url" in self.config.metadata or "model" in self.config.metadata

    @cached_property
    def _context(self) -> int | None:
        """How many tokens the prompt and the reply may have together, if that is known."""
        if stated := self.config.metadata.get("max_length") or self.config.metadata.get("max_model_len"):
            return int(stated)
        config = self._loaded("AutoConfig", "pretrained")
        if config is None or config.is_encoder_decoder:  # There the prompt and the reply do not share a context.
            return None
        return getattr(config.get_text_config(), "max_position_embeddings", None)

    @cached_property
    def _tokenizer(self) -> Any:
        return self._loaded("AutoTokenizer", "tokenizer" if "tokenizer" in self.config.metadata else "pretrained")

    def _loaded(self, auto_class: str, argument: str) -> Any:
        """What an Auto class of `transformers` loads from the name in one of the model's arguments, or None."""
        arguments = self.config.metadata
        if isinstance(name := arguments.get(argument), str):
            with suppress(ImportError, OSError, ValueError):  # Not every backend's models are those of `transformers`.
                import transformers

                trusted = bool(arguments.get("trust_remote_code"))
                loader = getattr(transformers, auto_class).from_pretrained
                return loader(name, revision=str(arguments.get("revision", "main")), trust_remote_code=trusted)
        return None


class LongReplyTask(GenerationTask):
    """Tells cut-off replies from wrong ones, where it can: the harness gives a reply's text, and not why it ended."""

    def process_results(self, doc: dict[str, Any], results: list[str]) -> dict[str, Any]:
        reply = results[0]
        arguments = self.config.metadata
        tokens = None if self._is_served else self.tokens_in(reply)
        limit = int(self.config.generation_kwargs["max_gen_toks"])  # A local backend prefers it to its other names.
        reached_the_limit = tokens is not None and tokens >= _NEARLY_ALL * limit
        # With `think_end_token` the harness takes the reasoning out, unless that has filled the whole reply.
        reasoning_was_removed = bool(arguments.get("think_end_token")) and not reached_the_limit
        judgement = judge(
            after_reasoning(reply) if reasoning_was_removed else reply, doc, arguments.get("reasoning_delimiters")
        )
        figures = answer_figures(judgement) | twin_figures(judgement.right, doc)
        if tokens is None or arguments.get("think_end_token"):  # Then the length of the whole reply is not known.
            return figures
        return figures | length_figures(judgement.right, reply, reached_the_limit, tokens)
