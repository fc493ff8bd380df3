"""HTML as a tree, so that text can only ever be text."""

from xml.etree.ElementTree import Element

from assay.report.text import printable


def tag(name: str, /, *content: Element | str, **attributes: str) -> Element:
    """An attribute is written `data_key` for data-key, and `class_` for class."""
    element = Element(
        name,
        {key.rstrip("_").replace("_", "-"): printable(value) for key, value in attributes.items()},
    )
    for item in content:
        if not isinstance(item, str):
            element.append(item)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + printable(item)
        else:
            element.text = (element.text or "") + printable(item)
    return element
