"""Makes and checks passwords and tokens."""

import asyncio
import secrets
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

# OWASP's figures for Argon2id. The library's own take 64 MiB and four cores from the game.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# One thread, so that a flood of logins can take no more than one core.
_THREAD = ThreadPoolExecutor(1, "argon2")


def new_token() -> str:
    return secrets.token_hex(24)


def token_hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


async def password_hash(password: str) -> str:
    return await asyncio.wrap_future(_THREAD.submit(_HASHER.hash, _typed(password)))


async def password_fits(stored: str | None, password: str) -> bool:
    """Takes as long with no hash as with one, so that timing does not show which accounts exist."""
    if stored is None:
        await password_hash(password)
        return False
    try:
        return await asyncio.wrap_future(_THREAD.submit(_HASHER.verify, stored, _typed(password)))
    except VerificationError:
        return False


def _typed(password: str) -> bytes:
    """The same on every keyboard: macOS splits Hangul syllables."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")
