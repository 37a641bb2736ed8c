"""Fetch a public file. This is the only code that uses the network, and it sends nothing but the request."""

import http.client
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

from embedx.errors import EmbedxError
from embedx.progress import Progress, Step

MAX_DOWNLOAD_BYTES = 200_000_000


def download(url: str, path: Path, progress: Progress) -> None:
    host = urlsplit(url).hostname
    progress(Step(f"Connecting to {host}"))
    with path.open("wb") as file:
        try:
            with urllib.request.urlopen(url, timeout=20) as response:
                size = response.length
                while block := response.read(1 << 16):
                    file.write(block)
                    if file.tell() > MAX_DOWNLOAD_BYTES:
                        raise EmbedxError(f"{host} sent far more than this example holds. Try again later.")
                    progress(Step("Downloading", file.tell() / size if size else None))
                if size and file.tell() < size:
                    raise http.client.IncompleteRead(b"")
        except (urllib.error.URLError, http.client.HTTPException, ConnectionError, TimeoutError) as error:
            raise EmbedxError(
                f"The example could not be downloaded from {host}. Check the internet connection and try again, "
                "or open one of the examples that need no download."
            ) from error
