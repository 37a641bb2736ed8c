"""The Map page's choices in its address, so that a link or a refresh restores them."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from embedx.errors import EmbedxError
from embedx.maps.settings import MapSettings
from embedx.options import options_of

_JSON = {"filter": dict, "values": list}


def linked(model_id: str) -> dict[str, Any]:
    """What the address held when this visitor first came to the page, if it was about this model."""
    fields: dict[str, Any] = dict(st.session_state.setdefault("map_link", st.query_params.to_dict()))
    for name, kind in _JSON.items():
        text, fields[name] = fields.get(name, ""), kind()
        with suppress(ValueError):
            fields[name] = value if isinstance(value := json.loads(text), kind) else kind()
    mine = st.session_state.setdefault("map_link_model", model_id) == model_id
    return fields if mine else {name: kind() for name, kind in _JSON.items()}


def linked_settings(fields: dict[str, Any], settings: MapSettings) -> MapSettings:
    for name, (_, default) in options_of(MapSettings).items():
        with suppress(KeyError, ValueError, EmbedxError):
            settings = replace(settings, **{name: type(default)(fields[name])})
    return settings


def write_link(settings: MapSettings, usual: MapSettings, **choices: Any) -> None:
    """Only what differs from the usual, or is not empty."""
    changed = {name: value for name, value in asdict(settings).items() if value != getattr(usual, name)}
    chosen = {
        name: json.dumps(value, ensure_ascii=False) if name in _JSON else value
        for name, value in choices.items()
        if value
    }
    fields = {name: str(value) for name, value in ({"model": st.query_params["model"]} | changed | chosen).items()}
    if fields != st.query_params.to_dict():
        st.query_params.from_dict(fields)
