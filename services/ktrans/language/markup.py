"""What a translation's text says besides its words: `<1>emphasis</1>`, an object `{1}`, and a line break."""


def placeholder(number: int) -> str:
    return f"{{{number}}}"
