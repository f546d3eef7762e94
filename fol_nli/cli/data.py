"""The commands that make and show data: `build`, `tasks`, `list`, `link` and `audit`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.tables import PrintedTable, as_text
from fol_nli.cli import options
from fol_nli.cli.output import note, print_json, print_table
from fol_nli.loading import data_folder
from fol_nli.support.progress import progress_display

_FEW_BATCHES = 10

Configs = Annotated[list[str] | None, Argument(metavar="[CONFIG]...", help="Default: all of them.", show_default=False)]


def build(
    configs: Configs = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write.")] = Path("fol_nli_data"),
    seed: options.Seed = 0,
    lexicon: options.Lexicon = None,
    size: Annotated[int | None, Option(metavar="N", help="Training rows of each first-order or nested config.")] = None,
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Generate, label and split the pairs, and write them as a dataset."""
    from dataset_builder.languages.configs import Request
    from dataset_builder.lexicon.lexicon import as_lexicon
    from dataset_builder.release.build import build as build_into
    from dataset_builder.support.workers import Workers, core_count

    with Workers(workers or core_count()) as pool, progress_display() as progress:
        built = build_into(out, configs or (), Request(seed, size, as_lexicon(lexicon), pool, progress), note)
    _print_configs(built, json)
    note(f"Load it with datasets.load_dataset({str(out)!r}, {next(iter(built))!r}).")


def tasks(
    size: Annotated[int, Option(min=1, metavar="N", help="How many items.")],
    out: Annotated[Path, Option(metavar="FILE", help="Its ending sets the format: jsonl, parquet, csv and so on.")],
    level: Annotated[
        list[int] | None, Option(metavar="N", help="Default: 2. Validity has -3 to 6. Repeatable.")
    ] = None,
    kind: Annotated[str, Option(metavar="NAME", help="validity, counterexample, relation or world.")] = "validity",
    seed: options.Seed = 0,
    workers: options.Workers = None,
    format: Annotated[str, Option(metavar="plain|verl", help="Our columns, or those that verl trains on.")] = "plain",
) -> None:
    """Write questions for language models, with worked solutions."""
    from dataset_builder.release.prompt_rows import question_schema
    from dataset_builder.support.workers import Workers, core_count
    from dataset_builder.tasks.series import TaskSeries
    from fol_nli.files.writing import write_rows
    from fol_nli.llm import verl
    from fol_nli.llm.drawing import task_tables

    series = TaskSeries(tuple(level or [2]), kind, seed)
    for_verl = look_up({"plain": False, "verl": True}, format, "format")
    if for_verl and out.suffix not in verl.SUFFIXES:
        raise InputError(f"verl reads only files that end with one of: {', '.join(verl.SUFFIXES)}.")
    with Workers(workers or (core_count() if size > _FEW_BATCHES * series.batch_size else 1)) as pool:
        tables = task_tables(series, size, pool)
        if for_verl:
            write_rows(out, verl.SCHEMA, verl.converted(tables))
        else:
            write_rows(out, question_schema(kind), tables)
    note(f"Wrote {size:,} tasks to {out}.")


def list_configs(data: options.Data = None, json: options.Json = False) -> None:
    """Show the configs and their splits."""
    from dataset_builder.release.manifest import Manifest

    _print_configs(Manifest.load(data_folder(data)).configs, json)


def link() -> None:
    """Make load_dataset("fol_nli") work in the current directory."""
    from fol_nli.loading import link as link_into

    print(f'{link_into(Path.cwd())} is the dataset, so load_dataset("fol_nli") works here.')


def audit(configs: Configs = None, data: options.Data = None, json: options.Json = False) -> None:
    """Count labels and overlap with training, and score shortcuts."""
    from dataset_builder.release import card
    from dataset_builder.release.audit import audit_config, breaks_promise
    from dataset_builder.release.manifest import Manifest

    manifest = Manifest.load(data_folder(data))
    names = configs or list(manifest.configs)
    audits: dict[str, dict[str, Any]] = {}
    with progress_display() as progress:
        for name in names:
            progress("Auditing", len(audits), len(names))
            audits[name] = audit_config(data_folder(data), name)
    if json:
        print_json(audits)
    else:
        tables = (
            PrintedTable("Label counts", card.COUNTS_HEADER, card.count_rows(audits)),
            PrintedTable(
                "Shared with training, and the accuracy of shortcuts", card.AUDIT_HEADER, card.audit_rows(audits)
            ),
            PrintedTable("On twins: accuracy / both twins right", *card.twins_table(audits)),
            PrintedTable("How well the control matches", card.MATCH_HEADER, card.match_rows(audits)),
            PrintedTable("On prompts, where chance is 14.3%", card.SURFACE_HEADER, card.surface_rows(audits)),
        )
        print("\n\n".join(as_text(table) for table in tables if table.rows))
    if leaking := [name for name, splits in audits.items() if breaks_promise(manifest.configs[name], splits)]:
        note(f"Training data has leaked into: {', '.join(leaking)}.")
        raise Exit(1)


def _print_configs(configs: dict[str, Any], json: bool) -> None:
    if json:
        print_json(
            {
                name: {
                    "description": config.description,
                    "seed": config.seed,
                    "rows_hash": config.rows_hash,
                    "splits": {split: record.rows for split, record in config.splits.items()},
                }
                for name, config in configs.items()
            }
        )
    else:
        print_table(("config", "splits"), ((name, config.summary) for name, config in configs.items()))
