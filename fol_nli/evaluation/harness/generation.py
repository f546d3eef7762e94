"""Keeps lm-evaluation-harness from cutting a prompt to make room for the reply, which it does with only a warning."""

from typing import Any

from lm_eval.api.task import ConfigurableTask

from dataset_builder.errors import InputError

_CHARACTERS_A_TOKEN = 3
"""Invented words take many tokens, so this errs towards more room."""


class GenerationTask(ConfigurableTask):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config={key: value for key, value in config.items() if key != "class"})

    def construct_requests(self, doc: dict[str, Any], ctx: Any, **options: Any) -> Any:
        request = super().construct_requests(doc, ctx, **options)
        model_arguments, settings = self.config.metadata, request.arguments[1]
        limit = settings["max_gen_toks"]
        stated = model_arguments.get("max_length") or model_arguments.get("max_model_len")
        if stated and len(str(ctx)) / _CHARACTERS_A_TOKEN + limit > int(stated):
            raise InputError(
                f"A context of {stated} tokens has no room for the prompt beside max_gen_toks={limit}. "
                "Raise max_length in --model_args, or pass a smaller --gen_kwargs max_gen_toks=N."
            )
        if not stated and ("base_url" in model_arguments or "model" in model_arguments):
            # An API backend assumes a context of 2,048 tokens, and takes `max_gen_toks` out of it. Under this other
            # name the limit goes straight to the server, which knows its own context and refuses what does not fit.
            settings.setdefault("max_tokens", settings.pop("max_gen_toks"))
        return request
