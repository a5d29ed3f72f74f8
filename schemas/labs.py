"""Identifies a model's lab, the names that it may call itself, and its dated snapshots."""

import re
from typing import NamedTuple

from .parts.panel import Grader, Model


class Family(NamedTuple):
    lab: str
    # Matches the start of a word in a model's name.
    sign: str
    # What its models, and then their maker, are also called, with `|` between the names.
    models: str = ""
    makers: str = ""


# A model wrote the names in other scripts. Those that are ordinary words are left out.
_FAMILIES = (
    Family(
        "OpenAI",
        r"gpt|chatgpt|o[1-9]\b",
        "ChatGPT|GPT|o1|o3|o4|챗지피티|ЧатГПТ|جي بي تي|चैटजीपीटी",
        "Open AI|オープンAI|オープンエーアイ|오픈AI|오픈에이아이|أوبن إيه آي|ओपनएआई",
    ),
    Family(
        "Anthropic",
        "claude",
        "Claude|クロード|克劳德|克勞德|클로드|Клод|كلود|क्लॉड|קלוד|Κλοντ",
        "アンソロピック|アンスロピック|앤트로픽|앤스로픽|Антропик|Антропік|أنثروبيك|एंथ्रोपिक",
    ),
    Family(
        "Google",
        "gemini|gemma",
        "Gemini|Gemma|ジェミニ|ジェマ|제미나이|제미니|Джемини|Гемини|جيميني|जेमिनी",
        "Google DeepMind|DeepMind|谷歌|グーグル|구글|Гугл|جوجل|غوغل|گوگل|गूगल|גוגל",
    ),
    Family("Meta", "llama", "Llama", "Meta AI|メタ"),
    Family(
        "Mistral",
        "mistral|mixtral|ministral|magistral",
        "Mistral|Mixtral|Le Chat|ミストラル|미스트랄|Мистраль|ميسترال",
        "Mistral AI",
    ),
    Family("xAI", "grok", "Grok|グロック|Грок"),
    Family("DeepSeek", "deepseek", "DeepSeek|ディープシーク|딥시크|Дипсик|ديب سيك", "深度求索"),
    Family(
        "Alibaba",
        "qwen|qwq",
        "Qwen|Tongyi Qianwen|Tongyi|通义千问|通義千問|通义|通義|千问|Квен",
        "Alibaba Cloud|阿里云|阿里雲|阿里巴巴|アリババクラウド|アリババ|알리바바|Алибаба|علي بابا",
    ),
    Family("Moonshot", "kimi", "Kimi", "Moonshot AI|月之暗面"),
    Family("MiniMax", "minimax", "MiniMax", "稀宇科技"),
    Family("Zhipu", "glm|chatglm", "GLM|ChatGLM|智谱清言", "Zhipu AI|Z.ai|智谱AI|智谱|智譜"),
    Family("Microsoft", r"phi-?\d", "", "微软|微軟|マイクロソフト|마이크로소프트|Майкрософт"),
    Family("Cohere", r"command-[ar]\b"),
)


def bare_name(model: str) -> str:
    """Strips the route from a LiteLLM name, as `openai/` is also used for local servers."""
    return model.rpartition("/")[2]


def family_of(who: Model | Grader) -> Family | None:
    label = who.name if isinstance(who, Model) else ""
    names = f"{bare_name(who.model or '')} {label}".lower()
    return next((f for f in _FAMILIES if re.search(rf"(?<![a-z0-9])(?:{f.sign})", names)), None)


def lab_of(who: Model | Grader) -> str | None:
    family = family_of(who)
    return who.lab or (family.lab if family else None)


def share_a_lab(judge: Grader, model: Model) -> bool:
    """Returns whether a grader and a model come from one lab, or are the same model."""
    lab = lab_of(judge)
    same_lab = lab and lab.casefold() == (lab_of(model) or "").casefold()
    return bool(same_lab) or model.model == judge.model


# Dates, revisions and aliases, which providers add to a name or drop from it.
_REVISION = re.compile(
    r"(?:[-_@:.](?:\d{4}-\d\d-\d\d|\d\d-\d\d|\d{3,}|v\d+|latest|preview|exp|free|online|gguf))+(?::\d+)?$"
)


def is_snapshot(disclosed: str, model: Model) -> bool:
    """Says whether a provider's name for what answered is the model's, or a dated form of it."""
    answered = _bare(disclosed)
    asked = (_bare(name) for name in (model.model, model.base_model) if name)
    return any(answered.endswith(name) or _without_region(name) == answered for name in asked)


def _bare(name: str) -> str:
    words = _REVISION.sub("", name.lower().rpartition("/")[2])
    return "-" + "-".join(re.findall(r"[^\W_]+", words))


def _without_region(name: str) -> str:
    """Drops what Bedrock puts before a model's own name, such as `us.anthropic.`."""
    return re.sub(
        r"^(?:-(?:us|eu|apac|global))?-(?:anthropic|meta|mistral|amazon|cohere)(?=-)", "", name
    )
