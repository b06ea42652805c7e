"""Tables that are read by the names of their columns."""

import pytest
from file_samples import refusal

from packsat.models.limits import TooLargeError
from packsat.puzzles import dumps, load, loads

HEADER = "name,width,height,quantity\n"
ROWS = "Door,400,600,2\nRail,1400,100,3\n"
PARTS = [("Door", (400, 600, 1), 2), ("Rail", (1400, 100, 1), 3)]


def parts(text):
    puzzle = loads(text)
    assert (puzzle.board, puzzle.rectangles) == (None, True)
    assert all(piece.least == piece.most for piece in puzzle.pieces)
    return [(piece.name, piece.shape.size, piece.least) for piece in puzzle.pieces]


@pytest.mark.parametrize(
    "text",
    [
        *((HEADER + ROWS).replace(",", separator) for separator in (",", ";", "\t", ", ", " | ", "   ")),
        "QTY,Length,Width,Label\n2,600,400,Door\n3,100,1400,Rail",
        "Part Name,Cut width (mm),heightMm,No. off\n" + ROWS,
        "Bezeichnung;Breite, mm;Höhe [mm];Stück\n" + ROWS.replace(",", ";"),
        "Teil,Breite,Länge,Stückzahl\n" + ROWS,
        "Teil,Breite,Länge,Anz.\n" + ROWS,
        "item,W,D,pcs\n" + ROWS,
        "name,size,qty\nDoor,400mm x 600mm,2x\nRail,1400 × 100 mm,x3",
        '"name","width","height","quantity"\n"Door","400","600","2"\n"Rail","1,400.00","100","3"',
        "name;width (mm);height (mm);quantity\nDoor;400,0;600 mm;2,0\nRail;1\xa0400;1.00E+02;3",
        "sep=,\nKitchen,,,\n,,,\n# Exported: 2021-07-02\n" + HEADER + ROWS,
        "Part,Size,,Qty\n,Width,Height,\n" + ROWS,
        "width,height,name,qty\n[mm],[mm],,\n400,600,Door,2\n1400,100,Rail,3",
        HEADER + ",mm,mm,-\nDoor,400,600,2,\n\n,,,\n" + 'Rail,1400,100,3 # 4", planed\n,,,',
        HEADER + ROWS + "Spare,1,1,0",
        "| name | w | h | qty |\n|---|--:|--:|--:|\n| Door | 400 | 600 | 2 |\n| Rail | 1400 | 100 | 3 |",
    ],
)
def test_forms(text, caplog):
    assert parts(text) == PARTS
    assert not caplog.messages


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("name,width,height,quantity,Grain\n" + ROWS.replace("\n", ",yes\n"), "Skipped the column 'Grain'."),
        (
            "name,w,l,qty,Thickness\n" + ROWS.replace("\n", ",0.75\n"),
            "To pack cuboids, call 'Thickness' depth",
        ),
        ("name,w,l,qty,T\nDoor,400,600,2,18\nRail,1400,100,3,12", "The thicknesses differ"),
        ("#,name,w,h,qty\n1,Door,400,600,2\n2,Rail,1400,100,3", "Skipped the column '#'"),
        (",name,w,h,qty\n0,Door,400,600,2\n1,Rail,1400,100,3", "Skipped the column number 1"),
        ("name width height qty notes\nDoor 400 600 2 oak\nRail 1400 100 3", "Skipped the column 'notes'"),
        ("By width and height\nname x w h qty\nDoor a 400 600 2\nRail b 1400 100 3", "the column 'x'"),
        ("name,w,h,qty,unit\nDoor,400,600,2,mm\nRail,1400 mm,100,3,MM", "Skipped the column 'unit'"),
        ("name,w,h,qty,unit\nDoor,400,600,2,pcs\nRail,1400,100,3,set", "Skipped the column 'unit'"),
        (HEADER + ROWS.replace("\n", "\n" + HEADER, 1), "below line 3 are read as pieces too"),
        ("Pieces,5\n" + HEADER + ROWS, "Line 1, 'Pieces,5', is taken as a title"),
        (HEADER + ROWS + "Total,1800,700,5", "Line 4 is taken as a total"),
        (HEADER + ROWS + ",,Total:,5", "Line 4 is taken as a total"),
        (HEADER + "Cabinet 1,,,\n" + ROWS, "Line 2, 'Cabinet 1', has no sides"),
        (HEADER + ROWS + "#3 shelf,1,1,1", "Line 4 is taken as a comment"),
    ],
)
def test_what_is_skipped_is_named(text, note, caplog):
    assert parts(text) == PARTS
    (message,) = caplog.messages
    assert note in message


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("width;height\n1 400;500", [("1400x500", (1400, 500, 1), 1)], ""),
        ("depth,width,height\n4,2,3", [("2x3x4", (2, 3, 4), 1)], ""),
        ("length,width,height,qty\n2,3,4,5", [("3x2x4", (3, 2, 4), 5)], ""),
        ("no,w,h\n1,4,2\n2,4,1", [("4x2", (4, 2, 1), 1), ("4x1", (4, 1, 1), 1)], "Each row counts once"),
        ("No.,w,h\n3,4,2\n2,4,1", [("4x2", (4, 2, 1), 3), ("4x1", (4, 1, 1), 2)], "read as the quantity"),
        ("name,size\nLeg,1 x 2 x 3 mm", [("Leg", (1, 2, 3), 1)], ""),
        (
            "w,h,qty\n4,2,2\n\nStock sheets\nw,h,qty\n9,8,1",
            [("4x2", (4, 2, 1), 2), ("9x8", (9, 8, 1), 1)],
            "below line 4 are read as pieces too",
        ),
        ("w,h,quantitty\n4,2,3", [("4x2", (4, 2, 1), 1)], "Each row counts once"),
        (HEADER + "Door,4,2,", [("Door", (4, 2, 1), 1)], "Line 2 has no quantity"),
        (HEADER + "A,4,2,1\nA,4,1,1", [("A", (4, 2, 1), 1), ("A_2", (4, 1, 1), 1)], ""),
        (HEADER + '"#2, ""Tu\u0308r""\nleft",4,2,1', [('#2, "Tür" left', (4, 2, 1), 1)], ""),
        (HEADER + 'Shelf #2,4",2 in,1', [("Shelf #2", (4, 2, 1), 1)], ""),
    ],
)
def test_pieces(text, expected, note, caplog):
    assert parts(text) == expected
    assert note in caplog.text if note else not caplog.messages


def test_a_total_without_its_word_gets_a_note(caplog):
    loads(HEADER + ROWS + ",1800,700,5")
    assert "Line 4 is read as a piece, though it holds the sums" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "Door,,600,2", "line 2: the cell under 'width' is empty"),
        (HEADER + "Hinge,,,2", "line 2: the cell under 'width' is empty"),
        ("w,h\n2,2\n2,\n,3", "line 3: the cell under 'h' is empty"),
        (HEADER + "Door,#N/A,600,2", "line 2: a side must be a whole number, not '#N/A'"),
        (HEADER + "Door,4,6,1.5", "line 2: a quantity must be a whole number, not '1.5'"),
        (HEADER + "Door,4,6,-1", "line 2: a quantity must be at least 0"),
        (HEADER + "Door,4,6,####", "line 2: a quantity must be a whole number"),
        (HEADER + "Door,4,6,0", "there are no pieces"),
        (HEADER + "Door,1,400,600,2", "line 2: it has more cells than the header has columns"),
        (HEADER + 'Door,"1,400",600,2', "write 1400 if the mark separates thousands"),
        (HEADER + "Door,2.000,600,2", "can be read as 2 or as 2000"),
        (HEADER + "Door,23 1/2,6,2\nRail,4¼,1,1", "line 2: a side must be a whole number, not '23 1/2'"),
        (HEADER + "Door,23 1/2,6,2\nRail,4¼,1,1", "multiply all sides by 4 "),
        (HEADER + "Door,40 cm,600 mm,2", "line 2: mixed units: mm comes after cm"),
        ("w (mm),h (cm)\n2,3", "line 1: mixed units"),
        ('w,h,note\n4,2,"\n4,1,"', "line 2: a quotation mark"),
        (HEADER + ROWS + "qty,width,height,name\n2,4,6,1", "line 4: a quantity must be a whole number"),
        ("name,length,qty\nA,400,2", "line 1: a piece has two or three sides, but the header names 1"),
        ("x,y,count\n4,2,2", "the header names 0"),
        (
            "Name,Size\nDoor,2x 400x600",
            "line 2: '2x 400x600' can be read in two ways: as 2 copies of 400x600",
        ),
        ("Name,Size\nDoor,400x600 mm x2", "as 2 copies of 400x600 mm or as a cuboid"),
        (HEADER + "Door,1m,300,2", "line 2: a side has no unit, but one on line 2 is in m;"),
        (HEADER + "Door,40 cm,60 cm,2\nRail,800,100,2", "line 3: a side has no unit, but one on line 2"),
        ("name,size\nDoor,2ft x 30", "a side has no unit"),
        ("w,h,unit\n40,60,cm\n800,100,mm", "line 3: mixed units: mm comes after cm"),
        ("w,h,unit\n4,6,metres\n800,100,", "line 3: a side has no unit"),
        (HEADER + "#1,400,600,2\n#2,800,100,2", "line 2: there are no pieces, as every row begins with #"),
        ("name w h\n#1 4 2", "every row begins with #"),
        ("No.,w,h\n1,6,4\n2,3,2\n4,1,1", "the column 'No.' can be read in two ways"),
        ("Number,w,h\n101,6,4\n102,3,2", "the column 'Number' can be read in two ways"),
        ("w,h,l,d\n1,2,3,4", "the header names 4"),
        ("width,cut width,length\n1,2,3", "'width' and 'cut width' both give the width"),
        ("w,h,qty,count\n1,2,3,4", "both give the quantity"),
        ("name,size\nDoor,4", "line 2: a size has two or three sides"),
        ("name,size\nDoor,4x2\nLeg,1x2x3", "line 3: mixed dimensions"),
    ],
)
def test_refusals(text, message):
    assert message in refusal(loads, text)


@pytest.mark.parametrize("rows", ["a,1,1,1000001", "a,1,1,1\n" * 10_001, "\n" * 100_001], ids=len)
def test_limits(rows):
    with pytest.raises(TooLargeError):
        loads(HEADER + rows)


@pytest.mark.parametrize("separator", ",\t")
def test_as_pieces_and_as_toml(separator, tmp_path):
    path = tmp_path / "parts.csv"
    path.write_text((HEADER + ROWS).replace(",", separator))
    assert load(pieces=path) == loads(HEADER + ROWS) == loads(dumps(path))


def test_letters_that_are_also_headings_stay_a_picture(tmp_path):
    (tmp_path / "pieces.txt").write_text("L W\nL W\n")
    assert [piece.name for piece in load(pieces=tmp_path / "pieces.txt", box="2x2").pieces] == ["L", "W"]
