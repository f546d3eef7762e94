"""Uploads a staged folder to the Hub as one commit."""

import re
from pathlib import Path

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from dataset_builder import __version__
from dataset_builder.errors import InputError
from fol_nli.hub.staging import listing


def check_name(repository: str) -> None:
    try:
        validate_repo_id(repository)
    except HFValidationError as error:
        raise InputError(str(error)) from None


def upload(stage: Path, repository: str, kind: str, private: bool) -> str:
    """Make the repository hold just the staged files. Returns its address."""
    token = get_token()
    if not token:
        raise InputError("There is no Hugging Face token. Run `hf auth login`, or set HF_TOKEN to one that may write.")
    api, files = HfApi(token=token), listing(stage)
    try:
        address = api.create_repo(repository, repo_type=kind, private=private or None, exist_ok=True)
        if private and not api.repo_info(address.repo_id, repo_type=kind).private:
            raise InputError(f"{repository} exists and is public. Make it private on the Hub, or leave out --private.")
        stale = set(api.list_repo_files(address.repo_id, repo_type=kind)) - set(files) - {".gitattributes"}
        operations: list[CommitOperation] = [
            *map(CommitOperationDelete, sorted(stale)),
            *map(CommitOperationAdd, files, files.values()),
        ]
        api.create_commit(
            address.repo_id, operations, commit_message=f"Upload with fol-nli {__version__}", repo_type=kind
        )
    except InputError:
        raise
    except Exception as error:  # The client wraps some failures and lets those of its HTTP library through.
        raise InputError(_explain(error, repository).replace(token, "<token>")) from None
    return str(address)


def _explain(error: BaseException, repository: str) -> str:
    cause: BaseException | None = error
    while cause is not None:
        if status := getattr(getattr(cause, "response", None), "status_code", None):
            advice = {401: " The token is not valid.", 403: " The token may not write there."}.get(status, "")
            said = re.sub(r"\s+", " ", getattr(cause, "server_message", None) or "")[:300]
            return f"The Hub refused the push to {repository} (HTTP {status}).{advice} {said}".strip()
        if isinstance(cause, OSError) or "TransportError" in (kind.__name__ for kind in type(cause).__mro__):
            return f"The connection to the Hub failed ({cause}). A push is one commit, so it is safe to run it again."
        cause = cause.__cause__
    return f"The push to {repository} failed: {error}"
