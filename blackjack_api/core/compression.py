"""Compressing JSON that is too short to compress well alone, against a sample (zlib's preset dictionary)."""

import zlib
from base64 import b64decode, b64encode
from typing import NamedTuple


class Codec(NamedTuple):
    """What is stored cannot be read without the very bytes of its sample. Another sample needs another mark."""

    mark: str  # starts the packed text; no JSON or URL begins with it
    sample: bytes

    def pack(self, data: bytes) -> str:
        packer = zlib.compressobj(6, wbits=13, memLevel=4, zdict=self.sample)  # the default sizes are slow to set up
        return self.mark + b64encode(packer.compress(data) + packer.flush()).decode()

    def unpack(self, packed: str) -> bytes:
        return zlib.decompressobj(zdict=self.sample).decompress(b64decode(packed.removeprefix(self.mark)))
