"""`tagmend`, with a checksum of each query appended to the file that is its first argument."""

import sys
import zlib
from pathlib import Path

from django.db.backends.signals import connection_created

from annotator.cli import main


def note(execute, sql, *arguments):
    log.write(zlib.crc32(sql.encode()).to_bytes(4))
    return execute(sql, *arguments)


def watch(connection, **_):
    connection.execute_wrappers[:] = [note]


if __name__ == "__main__":
    connection_created.connect(watch)
    with Path(sys.argv.pop(1)).open("ab", buffering=0) as log:
        main()
