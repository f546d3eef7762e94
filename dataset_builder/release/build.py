"""Draws configs and writes them to a folder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pyarrow as pa

from dataset_builder import __version__
from dataset_builder.corpora.configs import CONFIGS, FOL_RANDOM, UNSEEN_WORDS, Config, configs_for
from dataset_builder.corpora.prompts import PromptsConfig
from dataset_builder.corpora.splits import Corpus, Pairs, Request, Split
from dataset_builder.corpora.unseen_words import UnseenWordsConfig
from dataset_builder.logic.lexicon import builtin_lexicon
from dataset_builder.release.audit import audit_split, label_counts
from dataset_builder.release.folder import Transaction, transaction
from dataset_builder.release.manifest import Audit, ConfigRecord, FileRecord, Manifest, SplitRecord
from dataset_builder.release.parquet import write_table
from dataset_builder.release.prompt_rows import prompt_table
from dataset_builder.release.rows import split_table
from dataset_builder.workers import Workers

SHARD_ROWS = 100_000
_RENDER_ROWS = 25_000


def build(folder: Path, names: Sequence[str] = (), request: Request | None = None) -> dict[str, ConfigRecord]:
    """Build the named configs, or all that the request applies to. Other configs in the folder stay."""
    request = request or Request()
    configs = configs_for(names, request)
    if (request.size or 0) <= SHARD_ROWS:
        request = replace(request, workers=Workers())  # Starting processes would take longer than the work.
    with transaction(folder) as current:
        previous = dict(current.manifest.configs)
        built: dict[str, ConfigRecord] = {}
        fol_random = cache(partial(FOL_RANDOM.draw, request))
        for config in _with_companions(configs, current, request):
            record = built[config.name] = _write_config(config, request, current, fol_random)
            if config.name in previous and previous[config.name].rows_hash == record.rows_hash:
                record.verification = previous[config.name].verification
        records = current.manifest.configs | built
        current.manifest = Manifest({name: records[name] for name in CONFIGS if name in records} | records)
        current.replaced.update(built)
        current.commit()
    return built


def _with_companions(configs: list[Config], current: Transaction, request: Request) -> list[Config]:
    """fol-unseen-words is only sound beside the fol-random that it was made from, so the two change together."""
    names = {config.name for config in configs}
    if UNSEEN_WORDS.name in names:
        names.add(FOL_RANDOM.name)
    elif FOL_RANDOM.name in names and UNSEEN_WORDS.name in current.manifest.configs:
        del current.manifest.configs[UNSEEN_WORDS.name]
        current.replaced.add(UNSEEN_WORDS.name)
        if request.lexicon == builtin_lexicon():
            names.add(UNSEEN_WORDS.name)
    return [config for config in CONFIGS.values() if config.name in names]


def _write_config(
    config: Config, request: Request, current: Transaction, fol_random: Callable[[], Corpus]
) -> ConfigRecord:
    """`fol_random` gives that corpus, drawn once for itself and for fol-unseen-words."""
    folder = f"{current.stage}/data/{config.name}"
    if isinstance(config, PromptsConfig):
        splits = _write_prompts(config.draw(request), current.folder, folder)
    elif isinstance(config, UnseenWordsConfig):
        source = fol_random()
        splits = _write_corpus(config.derive(source), source["train"].pairs, request, current.folder, folder)
    else:
        corpus = fol_random() if config is FOL_RANDOM else config.draw(request)
        splits = _write_corpus(corpus, corpus["train"].pairs, request, current.folder, folder)
    return ConfigRecord(
        version=__version__,
        description=config.description,
        seed=request.seed,
        size=request.size,
        semantics=[semantics.value for semantics in config.semantics],
        lexicon=None if request.lexicon == builtin_lexicon() else request.lexicon.to_dict(),
        splits=splits,
    )


def _write_prompts(corpus: dict[str, list[Split]], root: Path, folder: str) -> dict[str, SplitRecord]:
    splits = {}
    for name, parts in corpus.items():
        path, table = f"{folder}/{name}.parquet", pa.concat_tables(map(prompt_table, parts))
        file = FileRecord(path, write_table(table, root / path))
        audit = Audit(labels=label_counts(table["label"].to_numpy()))
        splits[name] = SplitRecord(len(table), [file], audit, dict(parts[0].substitution))
    return splits


def _write_corpus(corpus: Corpus, train: Pairs, request: Request, root: Path, folder: str) -> dict[str, SplitRecord]:
    done, total = 0, sum(len(split.pairs) for split in corpus.values())
    splits = {}
    for name, split in corpus.items():
        starts = range(0, len(split.pairs), SHARD_ROWS)
        suffixes = [f"-{number:05}-of-{len(starts):05}" if len(starts) > 1 else "" for number in range(len(starts))]
        paths = [f"{folder}/{name}{suffix}.parquet" for suffix in suffixes]
        shards = [
            (split.rows(start, start + SHARD_ROWS), root / path) for start, path in zip(starts, paths, strict=True)
        ]
        files = []
        for path, (shard, _), digest in zip(paths, shards, request.workers.map(_write_shard, shards), strict=True):
            files.append(FileRecord(path, digest))
            done += len(shard.pairs)
            request.progress(f"{Path(folder).name}: writing", done, total)
        audit = audit_split(split.language, split.pairs, train)
        splits[name] = SplitRecord(len(split.pairs), files, audit, dict(split.substitution))
    return splits


def _write_shard(job: tuple[Split, Path]) -> str:
    shard, path = job
    # Rows as Python objects take many times the memory of the finished table, so they are made a slice at a time.
    slices = (shard.rows(start, start + _RENDER_ROWS) for start in range(0, len(shard.pairs), _RENDER_ROWS))
    return write_table(pa.concat_tables(map(split_table, slices)), path)
