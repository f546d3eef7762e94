import os

import pytest

from dataset_builder.workers import Workers


def test_a_worker_that_dies_is_one_message():
    with pytest.raises(ChildProcessError, match="fewer --workers"), Workers(2) as workers:
        list(workers.map(os._exit, [1]))
