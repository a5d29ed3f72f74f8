"""Times the reading of long and hostile replies: `python benchmarks/reading.py`.

Reading is linear if ten times the text takes about ten times as long.
"""

import time

from panelist.providers.responses.completion import Completion
from panelist.schemas.design import ShownOption
from panelist.schemas.parts.answer_key import ItemKey
from panelist.schemas.versions import METHOD_VERSION
from panelist.tasks.classify.methods import rules_of
from panelist.tasks.classify.reading import Asked

PIECES = (
    "The cart goes 10 m in 2 s, so its speed is **5 m/s**. That is not the end of it.\n",
    *("The answer is yes ", "Answer: B. ", "Answer: 7, or ", "it is not 5 ", "No, wait. Yes. "),
    *("A) Yes\nB) No\n", "B is wrong ", "I agree, ", "1", "1 ", "1,", "(", " ", ".", "\n"),
    *(r"\boxed{", r"\boxed{7} ", "**a** ", "*a ", "$a ", "{", '{"answer": ', "<answer>", "是"),
)
OPTIONS = tuple(ShownOption(t, x, t, (), None, False) for t, x in (("Yes", "A"), ("No", "B")))
KINDS = {
    "choice": ("choice", None),
    "number": ("key", ItemKey("number", ("7",), 0, "answer", None, "")),
    "text": ("key", ItemKey("text", ("Paris",), 0, None, None, "")),
}


def seconds(kind: str, piece: str, size: int) -> float:
    name, key = KINDS[kind]
    asked = Asked(METHOD_VERSION, OPTIONS, key=key, question="How fast is the cart?")
    completion = Completion(f"So {piece * (size // len(piece))} end")
    began = time.process_time()
    rules_of(METHOD_VERSION).readers[name](completion, asked)
    return time.process_time() - began


def main(size: int = 1_000_000) -> None:
    print(f"CPU seconds for {size // 10:,} and {size:,} characters")
    for piece in PIECES:
        times = (
            f"{k} {seconds(k, piece, size // 10):6.2f} {seconds(k, piece, size):6.2f}"
            for k in KINDS
        )
        print(f"{piece[:16]!r:22}", *times, sep="  ", flush=True)


if __name__ == "__main__":
    main()
