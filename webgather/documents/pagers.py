"""The further pages of a list whose pager is written by a script, as on most Chinese government sites."""

import re

from webgather.documents.scripts import constants_in

MAX_PAGER_PAGES = 5000

_PAGER_WORD = re.compile(r"Page(?:(?<=createPage)|(?<=countPage)|r\s{0,9}\()")  # a fixed start is found fast
_CALL = re.compile(r"(?<!function )createPage(?:HTML)?\s{0,9}\(([^()]{0,300}+)")
_OPTIONS_CALL = re.compile(r"(?<![\w$.])Pager\s{0,9}\(\s{0,9}\{([^{}]{0,300}+)")
_OPTION = re.compile(r"""(\w{1,40}+)['"]?\s{0,9}:([^,]*+)""")
_INLINE_NAME = re.compile(
    r"""(?<![\w-])([\w-]{1,99}?)(?:"\s?\+\s?")?_\\?"\s?\+[^"]{1,30}"\.(?:"\s?\+\s?")?(s?html?)"""
)


def numbered_pages(scripts: list[str]) -> list[str] | None:
    """None when there is such a pager, but only the running script knows its pages."""
    pagers = [script for script in scripts if _PAGER_WORD.search(script)]
    if not pagers:
        return []
    calls = [call for script in pagers for call in _CALL.findall(script)]
    constants = constants_in("\n".join(pagers))
    for call in calls:
        if (pages := _of_call([_value(argument, constants) for argument in call.split(",")])) is not None:
            return pages
    for call in (call for script in pagers for call in _OPTIONS_CALL.findall(script)):
        calls.append(call)
        options = {name: _value(text, constants) for name, text in _OPTION.findall(call)}
        arguments = [options.get(name, "") for name in ("size", "current", "prefix", "suffix")]
        if arguments[0].isdecimal() and (pages := _of_call(arguments)) is not None:
            return pages
    # TRS also pastes the function's body into the page.
    if constants.get("countPage", "").isdecimal() and (found := _INLINE_NAME.search("\n".join(pagers))):
        return _pages(found[1], found[2], 1, int(constants["countPage"][:9]) - 1)
    return None if calls else []


def _value(argument: str, constants: dict[str, str]) -> str:
    argument = argument.strip()
    if argument.startswith(("'", '"')) or argument.isdecimal():
        return argument.strip("'\"")
    return constants.get(argument, "")


def _of_call(arguments: list[str]) -> list[str] | None:
    """TRS's second page is index_1.html. UCAP names the pager's element first, and goes on with list_2."""
    second = 1 if arguments[0].isdecimal() else 2
    match arguments[second - 1 :]:
        case [count, _, name, suffix, *_] if re.fullmatch(
            r"\d{1,9} [\w-]{1,99} \.?\w{1,9}", f"{count} {name} {suffix}"
        ):
            return _pages(name, suffix.lstrip("."), second, int(count) + second - 2)
    return None


def _pages(name: str, suffix: str, first: int, last: int) -> list[str]:
    return [f"{name}_{number}.{suffix}" for number in range(first, min(last + 1, MAX_PAGER_PAGES))]
