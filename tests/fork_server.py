"""Runs Python command lines in forks of a process that has already imported torch and its like.

That saves each of them several seconds. Nothing of ours is imported here, so each fork still starts without it. There
are two servers, each on its own connection. The second has also imported the Hugging Face libraries, which read their
environment variables only then.
"""

import atexit
import gc
import importlib
import os
import runpy
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

LIBRARIES = "pandas", "pyarrow.parquet", "scipy.stats", "sklearn.metrics", "torch", "torch._dynamo", "inspect_ai"
HUGGING_FACE = "datasets", "transformers.pipelines", "transformers.trainer"


def run(arguments):
    first, *rest = arguments
    sys.path[0] = os.getcwd()
    if first == "-c":
        sys.argv = ["-c", *rest[1:]]
        main = sys.modules["__main__"] = type(sys)("__main__")
        exec(rest[0], vars(main))
    elif first == "-m":
        sys.argv = rest
        runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
    else:
        sys.argv = arguments
        runpy.run_path(os.path.abspath(first), run_name="__main__")


def run_and_exit(arguments, cwd, env, outputs):
    gc.set_threshold(50_000)
    gc.enable()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    status = 0
    try:
        run(arguments)
    except SystemExit as exit_:
        status = exit_.code if isinstance(exit_.code, int) else bool(exit_.code)
    except BaseException:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    os._exit(status)


def serve(connection):
    """Replies to each request with its exit status, until the tests end."""
    gc.freeze()
    with suppress(EOFError):
        while request := connection.recv():
            if not (child := os.fork()):
                run_and_exit(*request)
            connection.send(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os._exit(0)


def import_all(libraries):
    for library in libraries:
        with suppress(ModuleNotFoundError):
            importlib.import_module(library)


if __name__ == "__main__":
    gc.disable()
    first, second = (Connection(int(descriptor)) for descriptor in sys.argv[1:])
    import_all(LIBRARIES)
    if os.fork():
        second.close()
        serve(first)
    first.close()
    import_all(HUGGING_FACE)
    serve(second)
