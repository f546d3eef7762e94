import shutil

import pyarrow.parquet as pq

from scripts.rebuild import differing


def test_a_shipped_file_that_lacks_a_row_is_noticed(small_build, tmp_path):
    shipped = shutil.copytree(small_build, tmp_path / "shipped")
    assert differing(small_build, shipped) == []
    path = shipped / "data/fol-random/test.parquet"
    pq.write_table(pq.read_table(path)[1:], path)
    assert differing(small_build, shipped) == ["fol-random"]
