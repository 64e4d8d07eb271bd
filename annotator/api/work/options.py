"""Describing a form of options to the API's schema, while the form itself does the checking."""

from typing import Any

from django import forms
from rest_framework import serializers
from rest_framework.request import Request

from annotator.services.options import Options, TypesField
from mlcore.errors import InputError

# A subclass comes before its base.
_FIELDS: dict[type, Any] = {
    TypesField: serializers.ListField,
    forms.FloatField: serializers.FloatField,
    forms.IntegerField: serializers.IntegerField,
    forms.BooleanField: serializers.BooleanField,
    forms.Field: serializers.CharField,
}


def serializer_of(form: type[Options]) -> type[serializers.Serializer[Any]]:
    fields = {
        name: next(made for kind, made in _FIELDS.items() if isinstance(field, kind))(
            required=False, help_text=field.help_text
        )
        for name, field in form().fields.items()
    }
    return type(f"{form.__name__}Serializer", (serializers.Serializer,), fields)


def chosen(form: type[Options], request: Request) -> dict[str, Any]:
    if not isinstance(request.data, dict):
        raise InputError("Send the options as a JSON object.")
    if unknown := sorted(set(request.data) - set(form.base_fields)):
        raise InputError(f"These are not options: {', '.join(unknown)}.")
    return form(request.data).chosen()
