"""3MF files as lib3mf, the format's reference library, reads them in its strict mode."""

import os
from dataclasses import replace

import lib3mf
import pytest
from grid_samples import sample
from picture_samples import HOSTILE_NAMES, hostile_packing
from running import run_program

import packsat
from packsat.decoders.drawing.piece_colours import full_colours


def read(content):
    """The title, and the colour of each object by its name."""
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromBuffer(content)
    assert (reader.GetWarningCount(), model.GetUnit()) == (0, lib3mf.ModelUnit.MilliMeter)
    colours, items = {}, model.GetBuildItems()
    while items.MoveNext():
        mesh = model.GetMeshObjectByID(items.GetCurrent().GetObjectResourceID())
        assert mesh.IsManifoldAndOriented()
        group, index, _ = mesh.GetObjectLevelProperty()
        colour = model.GetColorGroupByID(group).GetColor(index)
        colours[mesh.GetName()] = (colour.Red, colour.Green, colour.Blue)
    facts = model.GetMetaDataGroup()
    facts = {it.GetName(): it.GetValue() for it in map(facts.GetMetaData, range(facts.GetMetaDataCount()))}
    return facts.get("Title"), colours


@pytest.mark.parametrize(
    "name", ["hexagons", "triangular prisms", pytest.param("tetrahedron", marks=pytest.mark.slow)]
)
def test_each_piece_has_the_colour_of_its_pictures(name):
    packing = sample(name)
    assert list(read(packsat.render(packing, "3mf"))[1].values()) == full_colours(packing)


@pytest.mark.slow
def test_the_calendar_and_its_tray_have_its_title_on_each_bed():
    beds = list(map(read, packsat.render(packsat.load("calendar"), "3mf", with_box=True, bed=(220, 220))))
    assert [title for title, _ in beds] == ["A-Puzzle-A-Day"] * 2
    assert len({colour for _, colours in beds for colour in colours.values()}) == 9


def test_names_and_the_title_stay_text():
    packing = hostile_packing()
    packing = replace(packing, puzzle=replace(packing.puzzle, title='</metadata> & "é"\x00'))
    title, colours = read(packsat.render(packing, "3mf"))
    assert title == '</metadata> & "é"\\x00'
    assert list(colours)[:4] == [f"{number} {name}" for number, name in enumerate(HOSTILE_NAMES[:4], 1)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["set.3mf", "set.dxf"])
def test_another_run_writes_the_same_bytes(name, tmp_path):
    files = [tmp_path / f"{seed}{name}" for seed in range(3)]
    for seed, file in enumerate(files):
        environment = {**os.environ, "PYTHONHASHSEED": str(seed), "TZ": f"UTC+{seed}"}
        run_program("show", "calendar", "--with-box", "-o", file, env=environment)
    assert len({file.read_bytes() for file in files}) == 1
