"""Draws configs and writes them to a folder."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from dataset_builder import __version__
from dataset_builder.corpora.catalogue import all_configs, configs_for, draw, obstacle
from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Config, Corpus, DerivedConfig, Request, Split
from dataset_builder.lexicon.lexicon import builtin_lexicon
from dataset_builder.release.audit import audit_splits, audit_without_training
from dataset_builder.release.folder import Transaction, transaction
from dataset_builder.release.manifest import Audit, ConfigRecord, FileRecord, Manifest, Shared, SplitRecord
from dataset_builder.release.parquet import write_table
from dataset_builder.release.prompt_rows import question_table
from dataset_builder.release.rows import split_table
from dataset_builder.support.errors import TooFewPairsError
from dataset_builder.support.workers import Workers

SHARD_ROWS = 100_000
_RENDER_ROWS = 12_500
_FEW_SLOW_ROWS = 2_000
_ROWS_AUDITED_WHILE_WRITING = 2 * SHARD_ROWS
"""Past this, doing both at once would take much more memory."""


def build(
    folder: Path, names: Sequence[str] = (), request: Request | None = None, warn: Callable[[str], None] = warnings.warn
) -> dict[str, ConfigRecord]:
    """Build the named configs, or all that the request applies to. Other configs in the folder stay."""
    request = request or Request()
    configs = configs_for(names, request)
    with transaction(folder) as current:
        previous = dict(current.manifest.configs)
        built: dict[str, ConfigRecord] = {}
        for config, corpus, train in _corpora(_with_companions(configs, current, request), request, names, warn):
            record = built[config.name] = _write_config(config, corpus, train, _request_for(config, request), current)
            if config.name in previous and previous[config.name].rows_hash == record.rows_hash:
                record.verification = previous[config.name].verification
        records = current.manifest.configs | built
        in_table_order = {name: records[name] for name in all_configs() if name in records}
        current.manifest = Manifest(in_table_order | records)
        current.replaced.update(built)
        current.commit()
    return built


def add_corpus(folder: Path, config: Config, corpus: Corpus, request: Request) -> None:
    """Write a config that is not in the table, beside any that the folder has."""
    with transaction(folder) as current:
        current.manifest.configs[config.name] = _write_config(config, corpus, corpus["train"].pairs, request, current)
        current.replaced.add(config.name)
        current.commit()


def _request_for(config: Config, request: Request) -> Request:
    """The request, without its workers if starting them would take longer than the work."""
    size = SHARD_ROWS if request.size is None else request.size
    is_worth_workers = size > (_FEW_SLOW_ROWS if config.is_slow else SHARD_ROWS)
    return request if is_worth_workers else replace(request, workers=Workers())


def _with_companions(configs: list[Config], current: Transaction, request: Request) -> list[Config]:
    """Adds each derived config's source, and each source's derived configs, since the two must change together."""
    table = all_configs()
    names = {config.name for config in configs}
    names |= {config.source.name for config in configs if isinstance(config, DerivedConfig)}
    for name, record in list(current.manifest.configs.items()):
        if record.source in names and name not in names:
            del current.manifest.configs[name]
            current.replaced.add(name)
            if name in table and not obstacle(table[name], request):
                names.add(name)
    return [config for config in table.values() if config.name in names]


def _corpora(
    configs: list[Config], request: Request, named: Sequence[str], warn: Callable[[str], None]
) -> Iterator[tuple[Config, Corpus, Pairs | None]]:
    """Each config with its splits and the training pairs that go with them. A source is drawn only once."""
    needed = {config.source.name for config in configs if isinstance(config, DerivedConfig)}
    sources: dict[str, Corpus] = {}
    for config in configs:
        if isinstance(config, DerivedConfig):
            source = sources[config.source.name]
            corpus = config.derive(source)
        else:
            try:
                source = corpus = draw(config, _request_for(config, request))
            except TooFewPairsError as error:
                if config.name in named:
                    raise
                warn(f"{config.name} is left out. {error}")
                continue
        if config.name in needed:
            sources[config.name] = corpus
        yield config, corpus, next((split.pairs for split in source.values() if split.role == "train"), None)


def _write_config(
    config: Config, corpus: Corpus, train: Pairs | None, request: Request, current: Transaction
) -> ConfigRecord:
    done, total = 0, sum(map(_row_count, corpus.values()))
    request.progress(f"{config.name}: auditing and writing", done, total)
    files: dict[str, list[FileRecord]] = {name: [] for name in corpus}
    # The workers write while this process audits.
    with ThreadPoolExecutor(1) as beside:
        audits = beside.submit(_audits, corpus, train, request.workers)
        if total > _ROWS_AUDITED_WHILE_WRITING:
            audits.result()
        for name, split in corpus.items():
            stem = f"{current.stage}/data/{config.name}/{name}"
            for file, rows in _write_split(config, split, current.folder, stem, request.workers):
                files[name].append(file)
                done += rows
                request.progress(f"{config.name}: auditing and writing", done, total)
    splits = {
        name: SplitRecord(
            rows=_row_count(split),
            files=files[name],
            audit=audits.result()[name],
            substitution=dict(split.substitution),
            role=split.role,
            twins=split.twins is not None,
            within=split.within,
            matched_to=split.matched_to,
        )
        for name, split in corpus.items()
    }
    never_shared: list[Shared] = ["pairs", "mirrors", "paraphrases"]
    if not config.built_in and corpus["train"].language.negation_is_a_leak:
        never_shared.append("negations")
    return ConfigRecord(
        version=__version__,
        description=config.description,
        seed=request.seed,
        size=request.size,
        semantics=list(config.semantics),
        lexicon=None if request.lexicon == builtin_lexicon() else request.lexicon.to_dict(),
        splits=splits,
        languages=list(config.languages),
        layout=config.layout,
        source=config.source.name if isinstance(config, DerivedConfig) else None,
        never_shared=never_shared if config.shares_sentences else [*never_shared, "sentences"],
        built_in=config.built_in,
    )


def _audits(corpus: Corpus, train: Pairs | None, workers: Workers) -> dict[str, Audit]:
    if train is not None:
        return audit_splits(next(iter(corpus.values())).language, corpus, train, workers)
    return audit_without_training(
        {name: Pairs.concatenate(map(_as_text, split.parts)) for name, split in corpus.items()}
    )


def _as_text(split: Split) -> Pairs:
    sides = (split.language.columns.texts(side) for side in (split.pairs.premises, split.pairs.hypotheses))
    premises, hypotheses = (np.array(side, object) for side in sides)
    return Pairs(premises, hypotheses, split.pairs.labels)


def _row_count(split: Split) -> int:
    return len(split.written) or sum(len(part.pairs) for part in split.parts)


def _write_split(
    config: Config, split: Split, root: Path, stem: str, workers: Workers
) -> Iterator[tuple[FileRecord, int]]:
    """Writes the split, and yields the record of each file with its number of rows."""
    if config.layout != "pairs":
        table = question_table(split.written)
        yield FileRecord(f"{stem}.parquet", write_table(table, root / f"{stem}.parquet")), len(table)
        return
    shards = [split.rows(start, start + SHARD_ROWS) for start in range(0, len(split.pairs), SHARD_ROWS)]
    suffixes = [f"-{number:05}-of-{len(shards):05}" if len(shards) > 1 else "" for number in range(len(shards))]
    paths = [f"{stem}{suffix}.parquet" for suffix in suffixes]
    jobs = zip(shards, map(root.joinpath, paths), strict=True)
    digests = workers.map(_write_shard, jobs) if len(shards) > 1 else [_write_shard(next(jobs), workers)]
    for shard, path, digest in zip(shards, paths, digests, strict=True):
        yield FileRecord(path, digest), len(shard.pairs)


def _write_shard(job: tuple[Split, Path], workers: Workers | None = None) -> str:
    shard, path = job
    # Rows as Python objects take many times the memory of the finished table, so they are made a slice at a time.
    slices = (shard.rows(start, start + _RENDER_ROWS) for start in range(0, len(shard.pairs), _RENDER_ROWS))
    return write_table(pa.concat_tables((workers or Workers()).map(split_table, slices)), path)
