"""Messages between two of our processes, each with its length before it."""

from typing import IO

LENGTH_BYTES = 8


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(LENGTH_BYTES) + message


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(framed(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """Raises EOFError when the other process has gone."""
    size = int.from_bytes(pipe.read(LENGTH_BYTES))
    message = pipe.read(size)
    if not message or len(message) < size:
        raise EOFError
    return message
