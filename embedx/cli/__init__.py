"""The command line."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from embedx.cli.parser import build_parser
from embedx.errors import AmbiguousDatesError, BadRowsError, NoSpacesError, UnknownOutcomesError, explain

_FLAG_FOR = {
    UnknownOutcomesError: " (--meaning VALUE=right)",
    NoSpacesError: " (--characters)",
    BadRowsError: " (--skip-bad-rows)",
    AmbiguousDatesError: " (--dates day or --dates month)",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = vars(build_parser().parse_args(argv))
    try:
        arguments.pop("run")(**arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("embedx: Cancelled.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains when it flushes at exit
    except Exception as error:
        if (message := explain(error)) is None:
            raise
        flag = next((text for kind, text in _FLAG_FOR.items() if isinstance(error, kind)), "")
        print(f"embedx: {message[:-1] + flag + '.' if flag else message}", file=sys.stderr)
        return 1
    return 0


def run() -> NoReturn:
    """The `embedx` command."""
    # The allocator that Arrow would choose holds on to over 100 MB after reading a large file.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    code = main()
    gc.freeze()  # or Python spends a tenth of a second at exit collecting what the libraries made
    sys.exit(code)
