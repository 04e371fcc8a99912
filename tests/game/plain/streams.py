import hashlib
import math
import re
import struct

WORD = 2**32


def rotate(word, bits):
    return (word << bits) % WORD | word >> (32 - bits)


class OrbStream:
    def __init__(self, *parts):
        key = "::".join(map(str, parts)).encode("utf-16-le", "surrogatepass")
        h = 1779033703 ^ len(key) // 2
        for (unit,) in struct.iter_unpack("<H", key):
            h = rotate((h ^ unit) * 3432918353 % WORD, 13)
        h = (h ^ h >> 16) * 2246822507 % WORD
        h = (h ^ h >> 13) * 3266489909 % WORD
        self.state = h ^ h >> 16

    def draw(self):
        a = self.state = (self.state + 0x6D2B79F5) % WORD
        t = (a ^ a >> 15) * (a | 1) % WORD
        t ^= (t + (t ^ t >> 7) * (t | 61)) % WORD
        return (t ^ t >> 14) / WORD

    def below(self, bound):
        return math.floor(self.draw() * bound)

    def shuffle(self, items):
        for i in reversed(range(1, len(items))):
            j = self.below(i + 1)
            items[i], items[j] = items[j], items[i]


class QuarryStream:
    def __init__(self, *parts):
        key = re.sub("[\ud800-\udfff]", "\ufffd", "::".join(map(str, parts)))
        self.state = struct.unpack("<4I", hashlib.sha256(key.encode()).digest()[:16])

    def draw(self):
        a, b, c, d = self.state
        self.state = (a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 9) % WORD, rotate(b ^ d, 11))
        return rotate(b * 5 % WORD, 7) * 9 % WORD

    def below(self, bound):
        while (word := self.draw()) >= WORD - WORD % bound:
            pass
        return word % bound
