"""Whose server an address is. The makers' own have rules that their imitators lack."""

from ipaddress import ip_address
from urllib.parse import urlsplit

_MAKERS = {"openai": ".api.openai.com", "anthropic": ".api.anthropic.com"}
_AZURE = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com", ".azure-api.net")


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def is_makers(provider: str, url: str) -> bool:
    return f".{host_of(url)}".endswith(_MAKERS[provider])


def is_azure(url: str) -> bool:
    return host_of(url).endswith(_AZURE)


def is_loopback(url: str) -> bool:
    try:
        return ip_address(host_of(url)).is_loopback
    except ValueError:
        return host_of(url) == "localhost"
