"""Bytes of unknown encoding to text. A label is believed only when the bytes bear it out."""

import codecs
import re
from typing import NamedTuple

from webgather.documents.chinese_bytes import CHINESE_ENCODINGS, chinese_share, read_as

SAMPLE_BYTES = 2**15
SHORT_BYTES = 64
CONVINCING_SHARE = 0.9
LIKELY_SHARE = 0.7

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# As in browsers, a label stands for the largest encoding of its family.
_FAMILIES = {
    "gb18030": re.compile(r"(x-|cs)?(gb.*|euc.?cn)|chinese|(cp|ms|windows-)936"),
    "big5hkscs": re.compile(r".{0,4}big.?5.*|(cp|ms|windows-)950"),
    "euc-tw": re.compile(r"(x-)?euc.?tw|cns.?11643"),
    "cp1252": re.compile(r"iso.?8859.1|latin.?1|(us-)?ascii"),
}
_SELF_EVIDENT = ("cp932", "cp949", "euc_", "shift_jis")  # multi-byte, so wrong bytes would not decode
_CHARSET = re.compile(r"""charset\s{0,9}=[\s"']{0,9}([\w.:-]{1,40})""", re.I)
_HZ_RUN = re.compile(rb"~\{((?:[!-w][!-~])++)~\}")
_ASCII = bytes(range(128))
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
_DOUBLE_BYTES = re.compile(rb"[\x81-\xfe][@-~]?[\x80-\xff]")
_ODD_LETTER = re.compile("[\u0180-\u0385\u0460-\u07ff]")


class Decoded(NamedTuple):
    text: str
    encoding: str  # a Python codec's name, or "euc-tw"


def decode(data: bytes, label: str = "") -> Decoded:
    """Never fails: what cannot be read becomes U+FFFD."""
    claimed = _codec_for(label)
    if data.startswith(codecs.BOM_UTF8):
        data = data[len(codecs.BOM_UTF8) :]
        if (text := _as_utf8(data, "utf-8")) is not None:
            return Decoded(text, "utf-8-sig")
        # One included file that Notepad saved puts the mark before a whole page of GBK.
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return Decoded(data.decode(encoding, "replace"), encoding)
    if data.count(0, 0, 400) * 8 > len(data[:400]):  # UTF-16 without a mark
        encoding = _detected(data)
    elif data.isascii():
        encoding = _seven_bit_encoding(data, claimed)
    elif (text := _as_utf8(data, claimed)) is not None:
        return Decoded(text, "utf-8")
    else:
        encoding = _legacy_encoding(data, claimed)
    return Decoded(read_as(data, encoding), encoding)


def charset_in(content_type: str) -> str:
    """The label in a Content-Type header or a `meta` tag."""
    found = _CHARSET.search(content_type)
    return found[1] if found else ""


def _codec_for(label: str) -> str:
    label = label.strip(" \t\"'").lower()
    for encoding, labels in _FAMILIES.items():
        if labels.fullmatch(label):
            return encoding
    try:
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        return ""
    return name if name.startswith(("utf-8", "hz", "iso", "cp", "koi8", "mac", "tis", *_SELF_EVIDENT)) else ""


def _seven_bit_encoding(data: bytes, claimed: str) -> str:
    if claimed.startswith("iso2022"):
        return claimed
    # `~{` also occurs in code, where what follows does not read as Chinese.
    if b"~{" in data and (runs := _HZ_RUN.findall(data)):
        text = read_as(b"~{%s~}" % b"".join(runs)[:SAMPLE_BYTES], "hz")
        if claimed == "hz" or chinese_share(text) >= LIKELY_SHARE:
            return "hz"
    return "utf-8"


def _as_utf8(data: bytes, claimed: str) -> str | None:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        rest = data.decode(errors="ignore")
        whole = len(rest) - len(rest.encode("ascii", "ignore"))
        text = data.decode(errors="replace")
        broken = len(text) - len(rest)
        if len(data) > SHORT_BYTES:
            return text if whole >= broken * (1 if claimed == "utf-8" else 3) else None
        return text if whole >= 2 * broken and chinese_share(rest) >= CONVINCING_SHARE else None
    # A few words in GBK can be valid UTF-8 by chance: 通知 reads as an accent and a Hebrew mark.
    if len(data) - len(text) <= 8:
        few = data.translate(None, _ASCII).decode()
        odd = _ODD_LETTER.search(few) or (claimed == "gb18030" and max(few, default="") > "\u017f")
        if odd and max(few) < "\u0800" and chinese_share(read_as(data, "gb2312")) == 1:
            return None
    return text


def _legacy_encoding(data: bytes, claimed: str) -> str:
    first = _HIGH_BYTE.search(data)
    assert first
    sample = data[first.start() : first.start() + SAMPLE_BYTES]
    as_claimed = read_as(sample, claimed) if claimed not in ("", "hz", "utf-8") else None
    if as_claimed and claimed in CHINESE_ENCODINGS and chinese_share(as_claimed) >= CONVINCING_SHARE:
        return claimed
    if as_claimed and claimed.startswith(_SELF_EVIDENT) and "\ufffd" not in as_claimed[:-1]:
        return claimed
    # A rare character weighs much in a few words, and a few words are too little for chardet.
    few = len(_HIGH_BYTE.findall(sample, 0, 2000)) <= SHORT_BYTES // 2
    shares = {
        encoding: chinese_share(read_as(sample, encoding))
        for encoding in CHINESE_ENCODINGS
        if not (few and encoding == "euc-tw" != claimed)
    }
    best = max(shares, key=lambda encoding: (shares[encoding], encoding == claimed))
    chosen = claimed not in ("", "utf-8", "cp1252", *CHINESE_ENCODINGS)  # the others are sent by default
    needed = CONVINCING_SHARE if chosen else 0.5 if few else LIKELY_SHARE
    if shares[best] >= needed and (_DOUBLE_BYTES.search(sample) or len(data) == 2):
        return best
    if as_claimed and as_claimed.count("\ufffd") * 100 < len(sample):
        return claimed
    return _detected(data[max(first.start() - 1000, 0) :])


def _detected(data: bytes) -> str:
    import chardet  # slow to load, and seldom needed

    found = chardet.detect(
        data[:SAMPLE_BYTES],
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        compat_names=False,
        prefer_superset=True,
    )
    return found["encoding"] or "utf-8"
