"""The script that the runner starts. Any Python 3 can parse it, and so say that it is too old."""

import os
import sys


def main() -> int:
    if sys.hexversion < 0x030A0000:
        version = sys.version.split()[0]
        sys.exit("runner: a plugin needs Python 3.10, and " + sys.executable + " is " + version)
    if sys.flags.optimize:  # That would strip the assertions from a verify.
        os.environ.pop("PYTHONOPTIMIZE")
        os.execv(sys.executable, sys.orig_argv)
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != here]
    # This package must be the runner's own, and nothing else beside it may come first.
    sys.path.insert(0, os.path.dirname(os.path.dirname(here)))
    from assay.worker.serve import serve

    del sys.path[0]
    library, gpu, progress = sys.argv[1:]
    return serve(library, int(gpu), int(progress))


if __name__ == "__main__":
    sys.exit(main())
