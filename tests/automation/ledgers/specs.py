"""Checks requests against the vendors' own descriptions, where ../shared/specs has them."""

import re
from functools import cache

import jsonschema
import yaml
from lxml import etree

from tests.automation.ledgers.standing_in import SPECS

INTUIT = "http://schema.intuit.com/finance/v3"
XS = {"xs": "http://www.w3.org/2001/XMLSchema"}


@cache
def _xero():
    with (SPECS / "xero_accounting.yaml").open() as file:
        spec = yaml.load(file, Loader=yaml.CSafeLoader)
    for schema in spec["components"]["schemas"].values():
        # A misspelt or read-only field would be ignored by Xero, which is worse than a refusal.
        if "properties" in schema:
            schema["properties"] = {
                k: v for k, v in schema["properties"].items() if not v.get("readOnly")
            }
            schema["additionalProperties"] = False
    return spec


@cache
def _xero_operation(method, shape):
    spec = _xero()
    (path,) = [
        v
        for k, v in spec["paths"].items()
        if re.sub(r"{\w+}", "*", k) == shape and not re.search("AttachmentID|OrderNumber", k)
    ]
    operation = path[method.lower()]
    shared = spec["components"]["parameters"]
    listed = [*path.get("parameters", []), *operation.get("parameters", [])]
    parameters = [shared[x["$ref"].rpartition("/")[2]] if "$ref" in x else x for x in listed]
    body = operation.get("requestBody", {}).get("content", {}).get("application/json")
    schema = body and body["schema"] | {"components": spec["components"]}
    return parameters, schema and jsonschema.Draft4Validator(schema)


def check_xero(request, parts):
    if not SPECS.exists():
        return
    shape = "/" + "/".join("*" if at % 2 else part for at, part in enumerate(parts))
    parameters, validator = _xero_operation(request.method, shape)
    named = {
        where: {x["name"] for x in parameters if x["in"] == where} for where in ("query", "header")
    }
    assert set(request.query) <= named["query"], "an unknown parameter"
    assert {x for x in ("Idempotency-Key", "If-Modified-Since") if x in request.headers} <= named[
        "header"
    ]
    assert all(
        x["name"] in request.headers
        for x in parameters
        if x["in"] == "header" and x.get("required")
    )
    if validator:
        validator.validate(request.json())


@cache
def _intuit():
    folder = SPECS / "quickbooks"
    types = {
        each.get("name"): each
        for path in folder.glob("*.xsd")
        for each in etree.parse(path).xpath("/xs:schema/xs:complexType", namespaces=XS)
    }
    return types, etree.XMLSchema(etree.parse(folder / "IntuitRestServiceDef.xsd"))


@cache
def _members(name):
    """A type's elements in the order that XML wants them, with each one's own type."""
    definition = _intuit()[0].get(name)
    if definition is None:
        return {}
    bases = definition.xpath(".//xs:extension/@base", namespaces=XS)
    own = {
        x.get("name"): x.get("type")
        for x in definition.xpath(".//xs:element[@name]", namespaces=XS)
    }
    return (_members(bases[0]) if bases else {}) | own


def _as_xml(name, kind, value):
    """Intuit's JSON is its XML: capitals for elements, `value` for text, the rest attributes."""
    element, members = etree.Element(f"{{{INTUIT}}}{name}"), _members(kind)
    if not isinstance(value, dict):
        element.text = str(value).lower() if isinstance(value, bool) else str(value)
        return element
    for key in sorted(filter(lambda x: x[0].isupper(), value), key=list(members).index):
        for each in value[key] if isinstance(value[key], list) else [value[key]]:
            element.append(_as_xml(key, members[key], each))
    element.text = value.get("value")
    element.attrib.update({k: v for k, v in value.items() if k[0].islower() and k != "value"})
    return element


def check_intuit(entity, body):
    if SPECS.exists():
        _intuit()[1].assertValid(_as_xml(entity, entity, body))


def check_intuit_field(entity, field):
    for name in field.split(".") if SPECS.exists() else ():
        entity = entity if name[0].islower() or name == "Type" else _members(entity)[name]
