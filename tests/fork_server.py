"""Runs Python command lines in forks of a process that has already imported torch and its like.

That saves each of them four seconds. Nothing of ours or of Hugging Face's is imported here, so each fork still starts
without them, and they read its own environment. A request is a line of JSON, and the reply is the exit status.
"""

import atexit
import gc
import importlib
import json
import os
import runpy
import sys
import traceback

LIBRARIES = "pandas", "pyarrow.parquet", "scipy.stats", "sklearn.metrics", "torch", "torch._dynamo"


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


def serve(arguments, cwd, env, outputs):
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


if __name__ == "__main__":
    gc.set_threshold(50_000)
    for library in LIBRARIES:
        importlib.import_module(library)
    gc.freeze()
    for request in sys.stdin:
        if not (child := os.fork()):
            serve(**json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
