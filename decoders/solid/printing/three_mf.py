"""The 3MF format: a ZIP archive with named and coloured meshes in XML."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.colours import Colour, hex_code
from packsat.decoders.solid.printing.mesh3d import Mesh3D

_SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MODEL = "3D/3dmodel.model"
_FIXED_FILES = {
    "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
    "</Types>",
    "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">'
    f'<Relationship Id="model" Target="/{_MODEL}" Type="{_SCHEMAS}/2013/01/3dmodel"/>'
    "</Relationships>",
}


class PrintedObject(NamedTuple):
    name: str
    colour: Colour
    mesh: Mesh3D


def three_mf(objects: Sequence[PrintedObject], title: str) -> bytes:
    """Returns the file. It holds no date, so it is the same on every run."""
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, xml in (*_FIXED_FILES.items(), (_MODEL, "\n".join(_model(objects, title)))):
            archive.writestr(ZipInfo(name), f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n', ZIP_DEFLATED)
    return content.getvalue()


def _model(objects: Sequence[PrintedObject], title: str) -> Iterator[str]:
    """Yields the model's lines. Each colour is a group of its own, as slicers give a group one filament."""
    groups = {colour: at for at, colour in enumerate(dict.fromkeys(it.colour for it in objects), 1)}
    numbered = list(enumerate(objects, len(groups) + 1))
    yield f'<model unit="millimeter" xmlns="{_SCHEMAS}/core/2015/02" xmlns:m="{_SCHEMAS}/material/2015/02">'
    if title:
        yield f'<metadata name="Title">{escape(printable(title))}</metadata>'
    yield '<metadata name="Application">packsat</metadata>'
    yield "<resources>"
    for colour, group in groups.items():
        yield f'<m:colorgroup id="{group}"><m:color color="{hex_code(colour).upper()}"/></m:colorgroup>'
    for number, (name, colour, mesh) in numbered:
        yield f'<object id="{number}" name={quoteattr(name)} type="model" pid="{groups[colour]}" pindex="0">'
        yield "<mesh><vertices>"
        yield from (f'<vertex x="{x:.10g}" y="{y:.10g}" z="{z:.10g}"/>' for x, y, z in mesh.points.tolist())
        yield "</vertices><triangles>"
        yield from (f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in mesh.triangles.tolist())
        yield "</triangles></mesh></object>"
    yield "</resources><build>"
    yield from (f'<item objectid="{number}"/>' for number, _ in numbered)
    yield "</build></model>"
