"""Uploads a staged folder to the Hub as one commit."""

import re
from http import HTTPStatus
from json import JSONDecodeError
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, get_session, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from dataset_builder import __version__
from dataset_builder.support.errors import InputError
from fol_nli.hub.ownership import PUSHED, files_to_delete, list_of_hashes
from fol_nli.hub.staging import listing


def check_name(repository: str) -> None:
    try:
        validate_repo_id(repository)
    except HFValidationError as error:
        raise InputError(str(error)) from None


def upload(stage: Path, repository: str, kind: str, private: bool, overwrite: bool) -> str:
    """Puts the staged files in the place of the last push. Returns the repository's address."""
    token = get_token()
    if not token:
        raise InputError("There is no Hugging Face token. Run `hf auth login`, or set HF_TOKEN to one that may write.")
    api = HfApi(token=token)
    files = listing(stage)
    # The client parses one reply before it looks at its status, so the status has to be noted as it passes.
    statuses: list[int] = []

    def note_status(response: Any) -> None:
        statuses.append(response.status_code)

    hooks = get_session().event_hooks["response"]
    hooks.append(note_status)
    try:
        address = api.create_repo(repository, repo_type=kind, private=private or None, exist_ok=True)
        state = api.repo_info(address.repo_id, repo_type=kind)
        if private and not state.private:
            raise InputError(f"{repository} exists and is public. Make it private on the Hub, or leave out --private.")
        operations: list[CommitOperation] = [
            *map(CommitOperationDelete, files_to_delete(api, address.repo_id, kind, files, overwrite)),
            *map(CommitOperationAdd, files, files.values()),
            CommitOperationAdd(PUSHED, list_of_hashes(files)),
        ]
        # The files were looked at after this commit. If another has come since, the Hub refuses ours.
        message = f"Upload with fol-nli {__version__}"
        api.create_commit(address.repo_id, operations, commit_message=message, repo_type=kind, parent_commit=state.sha)
    except InputError:
        raise
    except Exception as error:  # The client wraps some failures and lets those of its HTTP library through.
        raise InputError(_explain(error, repository, statuses).replace(token, "<token>")) from None
    finally:
        hooks.remove(note_status)
    return str(address)


def _explain(error: BaseException, repository: str, statuses: list[int]) -> str:
    """A message for a failed push, from the first error in the chain of causes that tells what went wrong."""
    cause: BaseException | None = error
    while cause is not None:
        status = getattr(getattr(cause, "response", None), "status_code", None)
        unreadable = isinstance(cause, JSONDecodeError)
        status = statuses[-1] if unreadable and statuses else status
        if status and (unreadable or status == 429 or status >= 500):
            state = "has had too many requests" if status == 429 else "is not available"
            return f"The Hub {state} (HTTP {status}), so {repository} was not pushed. Try again in a few minutes."
        if status == HTTPStatus.PRECONDITION_FAILED:
            return f"Someone committed to {repository} during the push, so nothing was changed. Push again."
        if status:
            advice = {401: " The token is not valid.", 403: " The token may not write there."}.get(status, "")
            said = re.sub(r"\s+", " ", getattr(cause, "server_message", None) or "")[:300]
            return f"The Hub refused the push to {repository} (HTTP {status}).{advice} {said}".strip()
        if isinstance(cause, OSError) or "TransportError" in (cls.__name__ for cls in type(cause).__mro__):
            return f"The connection to the Hub failed ({cause}). A push is one commit, so it is safe to run it again."
        cause = cause.__cause__
    return f"The push to {repository} failed: {error}"
