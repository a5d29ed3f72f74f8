"""Gives a LiteLLM name to a model on the user's own server."""


def litellm_name(name: str) -> str:
    """Puts `openai/` before the name, unless it begins with one of LiteLLM's providers.

    That prefix suits any OpenAI-compatible server. A served name may have a slash of its own, as
    `Qwen/Qwen3-8B` does.
    """
    prefix, slash, _ = name.partition("/")
    if not slash:
        return f"openai/{name}"
    if prefix == "openai":
        return name
    from .capture import litellm  # takes seconds, so it is left until here

    return name if prefix in litellm.provider_list else f"openai/{name}"
