"""Machine code from the disk is used only if it is whole and was compiled from the present sources."""

import errno
import runpy
import sys
from pathlib import Path
from types import ModuleType

import numba
import pytest
from numba.core.caching import NullCache
from numba.core.codegen import CPUCodegen
from numba.core.compiler import CompileResult

from packsat.native import compiling

KERNEL = """
@kernel
def step(number):
    return number + STEP
"""


class Program:
    """A kernel whose constant is in a neighbouring file. Each run imports it anew, as a new process would."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        (folder / "tiny.py").write_text(KERNEL)
        self.set_step(1)

    def set_step(self, step):
        (self.folder / "constants.py").write_text(f"STEP = {step}")

    def imported(self):
        compiling._digest_of_sources.cache_clear()
        module = ModuleType("tiny")
        module.kernel, module.STEP = compiling.kernel, runpy.run_path(self.folder / "constants.py")["STEP"]
        self.monkeypatch.setitem(sys.modules, "tiny", module)
        exec(compile(KERNEL, self.folder / "tiny.py", "exec"), vars(module))
        return module.step

    def run(self, number=10):
        step = self.imported()
        return step(number), "loaded" if step.stats.cache_hits else "compiled"

    def files(self):
        return set(self.folder.rglob("*.kernel"))


@pytest.fixture
def program(tmp_path, monkeypatch):
    """It has run once."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    program = Program(tmp_path, monkeypatch)
    assert program.run() == (11, "compiled")
    return program


def test_each_signature_is_compiled_once(program):
    assert program.run(0.5) == (1.5, "compiled")
    assert [program.run(), program.run(0.5)] == [(11, "loaded"), (1.5, "loaded")]


def test_old_code_is_not_used_after_a_failed_save(program, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    program.set_step(2)
    with monkeypatch.context() as disk:
        disk.setattr(Path, "unlink", refuse)
        disk.setattr(Path, "write_bytes", refuse)
        assert program.run() == (12, "compiled")
    assert [program.run(), program.run()] == [(12, "compiled"), (12, "loaded")]
    assert len(program.files()) == 1


def test_an_edit_after_the_import_does_not_label_old_code_as_new(program):
    step = program.imported()
    program.set_step(2)
    assert step(0.5) == 1.5
    assert program.run(0.5) == (2.5, "compiled")


@pytest.mark.parametrize(
    "damaged",
    [lambda _: b"", lambda code: code[:-1], lambda code: code[:1024] + bytes(1024) + code[2048:]],
    ids=["emptied", "cut short", "zeroed"],
)
def test_a_damaged_file_heals(program, damaged):
    (file,) = program.files()
    file.write_bytes(damaged(file.read_bytes()))
    assert [program.run(), program.run()] == [(11, "compiled"), (11, "loaded")]


def test_processors_that_share_a_folder_do_not_share_code(program, monkeypatch):
    (ours,) = program.files()
    with monkeypatch.context() as other:
        other.setattr(CPUCodegen, "magic_tuple", lambda _: "another processor")
        assert program.run() == (11, "compiled")
    assert program.run() == (11, "loaded")
    (theirs,) = program.files() - {ours}
    theirs.replace(ours)
    assert program.run() == (11, "compiled")


def test_another_release_of_numba_compiles_again(program, monkeypatch):
    monkeypatch.setattr(numba, "__version__", "99")
    assert program.run() == (11, "compiled")


@pytest.mark.parametrize(
    "change",
    [
        lambda patch: patch.delattr(CompileResult, "_reduce"),
        lambda patch: patch.setattr(CompileResult, "_rebuild", lambda: None),
        lambda patch: patch.delattr(CPUCodegen, "magic_tuple"),
        lambda patch: patch.setattr(NullCache, "load_overload", property(lambda _: lambda *_: None)),
    ],
    ids=["no _reduce", "another _rebuild", "no magic_tuple", "no hook"],
)
def test_a_change_in_numbas_private_parts_costs_only_a_compile(program, monkeypatch, change):
    change(monkeypatch)
    assert program.run(0.5) == program.run(0.5) == (1.5, "compiled")


def test_closures_do_not_share_code():
    def adding(step):
        return compiling.kernel(lambda number: number + step)

    assert [adding(step)(10) for step in (1, 2)] == [11, 12]
