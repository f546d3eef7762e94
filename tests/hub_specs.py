"""What the Hub's published specs ask of eval.yaml, of .eval_results and of the card fields that we write.

They are in the repository huggingface/hub-docs: docs/hub/eval-results.md, datasetcard.md and modelcard.md. Where a spec
has a long list of values, this has only those of them that we use.
"""

from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

Text = Annotated[str, Field(min_length=1)]
HubId = Annotated[str, Field(pattern=r"^\w[\w.-]*(/\w[\w.-]*)?$")]
Creators = list[Literal["machine-generated"]]


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Task(Closed):
    id: Text
    config: Text
    split: Text
    field_spec: dict[str, Text]
    solvers: Annotated[list[dict[str, Any]], Field(min_length=1)]
    scorers: Annotated[list[dict[str, Any]], Field(min_length=1)]


class Benchmark(Closed):
    name: Text
    description: Text
    evaluation_framework: Literal["inspect-ai"]
    tasks: Annotated[list[Task], Field(min_length=1)]


class ResultTask(Closed):
    id: HubId
    task_id: Text


class Result(Closed):
    dataset: ResultTask
    value: float


class DataFiles(Closed):
    split: Annotated[str, Field(pattern=r"^\w+(\.\w+)*$")]
    path: Text | list[Text]


class DatasetConfig(Closed):
    config_name: Text
    data_files: list[DataFiles]
    description: Text | None = None
    default: bool = False


class DatasetCard(Closed):
    pretty_name: Text
    license: Literal["mit"]
    language: list[Annotated[str, Field(pattern="^[a-z]{2,3}$")]]
    annotations_creators: Creators
    language_creators: Creators
    task_categories: list[Literal["text-classification"]]
    task_ids: list[Literal["natural-language-inference"]]
    tags: list[Text]
    configs: list[DatasetConfig]


class Typed(BaseModel):
    type: HubId


class Named(Typed):
    name: Text


class Metric(Typed):
    value: float


class IndexedResult(Closed):
    task: Typed
    dataset: Named
    metrics: Annotated[list[Metric], Field(min_length=1)]


class ModelIndex(Closed):
    name: Text
    results: list[IndexedResult]


class ModelCard(Closed):
    library_name: Text | None = None
    license: Literal["mit"] | None = None
    pipeline_tag: Literal["text-classification"] | None = None
    tags: list[Text] = []
    datasets: list[HubId] = []
    base_model: HubId | None = None
    model_index: list[ModelIndex] = Field([], alias="model-index")


def check_file(kind, path, content):
    """Raises a ValueError for what the specs forbid. `kind` is model or dataset."""
    if path == "README.md" and content.startswith("---"):
        {"dataset": DatasetCard, "model": ModelCard}[kind].model_validate(yaml.safe_load(content.split("---\n")[1]))
    elif path == "eval.yaml":
        Benchmark.model_validate(yaml.safe_load(content))
    elif path.startswith(".eval_results/"):
        TypeAdapter(list[Result]).validate_python(yaml.safe_load(content))
