"""The viewer's arrays, read back in the plainest way."""

import base64
import struct
import zlib

import numpy as np


def unpack_values(packed):
    planes = zlib.decompress(base64.b64decode(packed["data"]))
    n = len(planes) // 3
    return np.array([struct.unpack("<f", b"\0" + planes[i::n])[0] for i in range(n)])


def unpack_field(payload):
    return unpack_values(payload["values"]).reshape(payload["shape"])
