"""Which lab makes a model, and what the model may call itself."""

import re
from typing import NamedTuple

from .panel import Grader, Model


class Family(NamedTuple):
    lab: str
    # Matches the start of a word in a model's name.
    sign: str
    names: tuple[str, ...]


_FAMILIES = (
    Family("OpenAI", r"gpt|chatgpt|o[1-9]\b", ("Open AI", "ChatGPT", "GPT")),
    Family("Anthropic", "claude", ("Claude",)),
    Family("Google", "gemini|gemma", ("Gemini", "Gemma", "Google DeepMind", "DeepMind")),
    Family("Meta", "llama", ("Llama", "Meta AI")),
    Family("Mistral", "mistral|mixtral|ministral|magistral", ("Mistral AI", "Mixtral", "Le Chat")),
    Family("xAI", "grok", ("Grok",)),
    Family("DeepSeek", "deepseek", ()),
    Family("Alibaba", "qwen|qwq", ("Qwen", "Alibaba Cloud", "Tongyi Qianwen", "Tongyi")),
    Family("Moonshot", "kimi", ("Kimi", "Moonshot AI")),
    Family("MiniMax", "minimax", ()),
    Family("Zhipu", "glm|chatglm", ("GLM", "ChatGLM", "Zhipu AI", "Z.ai")),
    Family("Microsoft", r"phi-?\d", ()),
    Family("Cohere", r"command-[ar]\b", ()),
)


def bare_name(model: str) -> str:
    """A LiteLLM name without its route: `openai/` is also how any local server is reached."""
    return model.rpartition("/")[2]


def family_of(who: Model | Grader) -> Family | None:
    label = who.name if isinstance(who, Model) else ""
    names = f"{bare_name(who.model or '')} {label}".lower()
    return next((f for f in _FAMILIES if re.search(rf"(?<![a-z0-9])(?:{f.sign})", names)), None)


def lab_of(who: Model | Grader) -> str | None:
    family = family_of(who)
    return who.lab or (family.lab if family else None)
