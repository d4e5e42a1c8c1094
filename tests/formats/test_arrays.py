import io
import os
import pickle
import random
import signal
import struct
import zipfile
import zlib
from decimal import Decimal
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from harness.causes.numbers import wrong_columns
from harness.causes.precision import exact_singles
from harness.causes.transposition import transposed
from harness.compare.evidence import evidence
from harness.formats import arrays, default_format
from harness.formats.arrays import child
from harness.model import Rule, Tolerance, UnreadableError
from harness.model.rules import FieldRule
from harness.support.errors import Exit, MissingLibraryError
from tests.compare import support

ARRAYS = Rule("arrays")
OCTAVE = Path(__file__).parent / "octave"
CLASSIC = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]


def compared(expected, actual, rule=ARRAYS, **options):
    return support.compared(expected, actual, rule, **options)


def found(expected, actual, rule=ARRAYS, **options):
    return support.found(expected, actual, rule, **options)


def refusal(content):
    with pytest.raises(UnreadableError) as raised:
        arrays.read(content, ARRAYS)
    return str(raised.value)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def npz(**variables):
    np.savez_compressed(file := io.BytesIO(), **variables)
    return file.getvalue()


def mat(**variables):
    savemat(file := io.BytesIO(), variables, do_compression=True)
    return file.getvalue()


def hdf5(fill=None, **variables):
    with h5py.File(content := io.BytesIO(), "w") as file:
        file.update(variables)
        if fill:
            fill(file)
    return content.getvalue()


def mat73(fill=None, **variables):
    """Lays the file out as MATLAB does: behind a header, and with the axes reversed."""
    with h5py.File(content := io.BytesIO(), "w", userblock_size=512) as file:
        for name, array in variables.items():
            file[name] = array.T
            file[name].attrs["MATLAB_class"] = np.bytes_("double")
        if fill:
            fill(file)
    return b"MATLAB 7.3 MAT-file".ljust(512) + content.getvalue()[512:]


@pytest.fixture
def netcdf(tmp_path):
    def write(kind, last=6.0, fill=-999.0, history="today", across="x", **storage):
        with netCDF4.Dataset(tmp_path / "a.nc", "w", format=kind) as file:
            file.history = history
            file.createDimension("time", None)
            file.createDimension(across, 3)
            file.createVariable(across, "i4", (across,))[:] = [1, 2, 3]
            heat = file.createVariable("heat", "f8", ("time", across), fill_value=fill, **storage)
            heat.units = "°C"
            heat[:] = np.ma.masked_equal([[1, 2, 3], [4, 5, last]], 2)
        return (tmp_path / "a.nc").read_bytes()

    return write


def grid(rows=4):
    return np.arange(rows * 10.0).reshape(rows, 10) / 8


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.nc", "a.h5", "A.MAT"])
def test_it_is_the_default(name):
    assert default_format(name, [b"\0"]) == "arrays"


@pytest.mark.parametrize("rows", [4, 400])
@pytest.mark.parametrize("write", [npz, mat, hdf5, mat73])
def test_a_value_is_named_by_variable_and_index(write, rows):
    changed = grid(rows)
    changed[3, 7] = 5
    assert found(write(heat=grid(rows)), write(heat=changed)) == [("heat[3, 7]", "4.625", "5.0")]
    assert compared(write(heat=grid(rows)), write(heat=changed), relative="0.1").agrees


@pytest.mark.parametrize("write", [npz, mat, hdf5, mat73])
def test_another_shape_and_a_missing_variable_are_one_difference_each(write):
    assert found(write(a=grid(), b=grid()), write(a=grid().T)) == [
        ("a", "4 × 10", "10 × 4"),
        ("b", "4 × 10", None),
    ]


@pytest.mark.parametrize("rows", [4, 400])
def test_storage_is_free(rows):
    values = grid(rows)
    assert compared(npy(values), npy(np.asfortranarray(values.astype(">f8")))).agrees
    packed = hdf5(lambda f: f.create_dataset("a", data=values, chunks=(2, 3), compression="gzip"))
    assert compared(hdf5(a=values), packed).agrees
    assert compared(mat(a=values), b"MATLAB 5.0, later".ljust(116) + mat(a=values)[116:]).agrees
    assert compared(mat(a=values), mat73(a=values)).agrees


@pytest.mark.parametrize("length", [1, 3000])
@pytest.mark.parametrize(
    ("one", "other", "dtype"),
    [
        (2**53, 2**53 + 1, "i8"),
        (2**64 - 1, 2**64 - 2, "u8"),
        (np.nan, 0, "f8"),
        (np.inf, -np.inf, "f4"),
        (1, 2, "f2"),
        (1, 2, np.longdouble),
        (True, False, "?"),
        (1 + 2j, 1 + 3j, "c16"),
        ("1.0", "1.00", "U4"),
        (b"\xff", b"\xfe", "S1"),
        (b"\0\1", b"\0\2", "V2"),
        ("2020-01-01", "2020-01-02", "M8[D]"),
        ((1, [2, 3]), (1, [2, 4]), [("id", "i4"), ("at", "f8", 2)]),
    ],
)
def test_every_kind_of_value_is_checked(one, other, dtype, length):
    same, changed = (np.array([one] * (length - 1) + [last], dtype) for last in (one, other))
    assert compared(npy(same), npz(array=same)).agrees
    assert compared(npy(same), npy(changed), relative="1e-3").different == 1


@pytest.mark.parametrize("length", [1, 3000])
def test_an_integer_is_not_rounded_to_meet_a_double(length):
    whole, double = npy(np.full(length, 2**53 + 1)), npy(np.full(length, 2.0**53))
    assert compared(whole, double, allow=("spelling",)).different == length
    assert compared(double, whole, allow=("spelling",)).different == length


@pytest.mark.parametrize("length", [0, 3, 3000])
@pytest.mark.parametrize(
    "types", [("float64", "float32"), ("int32", "int64"), ("bool", "uint8"), ("int8", "float64")]
)
def test_the_element_type_is_a_spelling(types, length):
    one, other = (npy(np.ones(length, each)) for each in types)
    assert found(one, other) == [("the type of array", *types)]
    for options, name in (({"allow": ("spelling",)}, "spelling"), ({"relative": 1}, "tolerance")):
        forgiving = compared(one, other, **options)
        assert forgiving.agrees
        assert forgiving.forgiven[name] == 1


def test_the_element_type_counts_among_many_variables():
    many = {f"v{number}": 1 for number in range(600)}
    assert compared(npz(**many, z=np.int8(1)), npz(**many, z=np.int16(1))).different == 1


def test_what_is_empty_counts():
    assert found(npy(np.zeros((0, 3))), npy(np.zeros((0, 4)))) == [("array", "0 × 3", "0 × 4")]
    assert found(hdf5(lambda file: file.create_group("g")), hdf5()) == [("g", "a group", None)]
    assert not compared(hdf5(a=h5py.Empty("f4")), hdf5(a=h5py.Empty("i4"))).agrees


def test_fields_cover_variables_groups_and_attributes():
    def write(angle, size, history):
        variables = {"grid/angle": [angle], "out/deep/size": [size]}
        return hdf5(lambda file: file.attrs.update(history=history), **variables)

    one, other = write(1.0, 100.0, "monday"), write(361.0, 101.0, "friday")
    places = {place for place, _, _ in found(one, other)}
    assert places == {"grid.angle[0]", "out.deep.size[0]", "@history"}
    fields = {
        "grid.angle": FieldRule(modulo=Decimal(360)),
        "out": FieldRule(tolerance=Tolerance(Decimal("0.02"))),
        "@history": FieldRule(is_ignored=True),
    }
    assert compared(one, other, Rule("arrays", fields=fields)).agrees


def test_a_name_cannot_pass_for_a_path():
    assert not compared(hdf5(**{"a.b": 1, "a/c": 1}), hdf5(**{"a/b": 1, "a/c": 1})).agrees


def test_the_rarer_parts_of_hdf5():
    def write(text="a", ragged=2, label="on", target="x"):
        def fill(file):
            file["text"] = [text, "b"]
            file.create_dataset("ragged", (1,), h5py.vlen_dtype("i4"))[0] = [1, ragged]
            file.create_dataset("state", data=[1], dtype=h5py.enum_dtype({label: 1}))
            file.attrs["best"] = file[target].ref

        return hdf5(fill, x=1, y=1)

    assert {place for place, _, _ in found(write(), write("c", 3, "off", "y"))} == {
        *("text[0]", "ragged[0][1]", "state.(labels)", "@best")
    }


@pytest.mark.parametrize("kind", [*CLASSIC, "NETCDF4", "NETCDF4_CLASSIC"])
def test_netcdf(netcdf, kind):
    one = netcdf(kind)
    assert found(one, netcdf("NETCDF4", zlib=True)) == []
    assert found(one, netcdf(kind, last=7)) == [("heat[1, 2]", "6.0", "7.0")]
    assert found(one, netcdf(kind, history="later")) == [("@history", '"today"', '"later"')]
    places = {place for place, _, _ in found(one, netcdf(kind, fill=-1))}
    assert places == {"heat[0, 1]", "heat.@_FillValue"}
    assert ("heat.(dimensions)", '"time, x"', '"time, y"') in found(one, netcdf(kind, across="y"))


def test_the_cells_structs_and_sparse_matrices_of_mat():
    def write(value):
        cell = np.array([[None, "text"]], object)
        cell[0, 0] = np.array([[value]])
        matrix = sparse.csc_matrix([[0, value]])
        return mat(c=cell, s={"in": {"k": value}}, p=matrix, z=complex(1, value), none={})

    places = {place for place, _, _ in found(write(1.0), write(2.0))}
    assert places == {"c[0, 0][0, 0]", "s.in.k[0, 0]", "p.value[0]", "z.imag[0, 0]"}


def test_no_character_of_mat_is_lost():
    def write(storage, data):
        savemat(file := io.BytesIO(), {"t": "a"})
        return file.getvalue()[:-8] + struct.pack("<2H4s", storage, len(data), data)

    uint16, utf8 = 4, 16
    assert found(write(uint16, b"a\0"), write(uint16, b"a\1")) == [("t[0]", '"a"', '"š"')]
    assert not compared(write(utf8, b"\xfe"), write(utf8, b"\xff")).agrees


def test_a_cell_of_mat_7_3_is_read_through_its_reference():
    def write(name, text):
        def fill(file):
            file[f"#refs#/{name}"] = np.array([[ord(each)] for each in text], "u2")
            file[f"#refs#/{name}"].attrs["MATLAB_class"] = np.bytes_("char")
            file.create_dataset("c", data=[[file[f"#refs#/{name}"].ref]], dtype=h5py.ref_dtype)

        return mat73(fill)

    assert found(write("a", "hi"), write("b", "ho")) == [("c[0, 0][0]", '"hi"', '"ho"')]
    assert found(write("a", "hi"), mat(c=np.array([["hi"]], object))) == []


def test_files_that_octave_wrote():
    v6, v7, changed = ((OCTAVE / f"{name}.mat").read_bytes() for name in ("v6", "v7", "changed"))
    assert found(v6, v7) == []
    assert sorted(found(v7, changed)) == [
        ("x[1, 0]", "4.0", "40.0"),
        ("z.imag[0, 0]", "2.0", "2.5"),
    ]
    columns = {column.name: column for column in arrays.read(v7, ARRAYS)}
    assert columns["n"].values == ["9007199254740993"]
    assert columns["b"].element_type == "bool"
    columns = {each.name: each for each in arrays.read((OCTAVE / "octave.h5").read_bytes(), ARRAYS)}
    assert columns["z.value.imag"].values == ["2.0", "0.0"]
    assert "save -v7" in refusal(b"# Created by Octave 9.4.0\n# name: x\n")


@pytest.mark.parametrize("side", [8, 60])
def test_causes(side):
    def pairs(one, other):
        return evidence(compared(npy(one), npy(other)), lambda _: (None, {}))

    values = np.random.default_rng(1).uniform(1, 2, (side, side))
    singles = exact_singles(wrong_columns(pairs(values, values.astype("f4"))))
    assert [each.id for each in singles] == ["single-precision"]
    assert [each.id for each in transposed(pairs(values, values.T))] == ["transposed"]


def test_a_file_that_is_cut_off_anywhere_is_unreadable(netcdf):
    whole = [npy(grid()), npz(a=grid()), mat(a=grid()), hdf5(a=grid()), netcdf("NETCDF4")]
    for content in [*whole, *map(netcdf, CLASSIC)]:
        for length in {*range(0, len(content), len(content) // 60), len(content) - 1} - {128}:
            assert refusal(content[:length])


def test_classic_netcdf_that_lacks_only_zeros_is_cut_off(netcdf):
    whole = netcdf("NETCDF3_CLASSIC", last=0)
    assert "cut off in heat" in refusal(whole[:-8])
    assert not compared(whole, whole[:-8]).agrees
    assert compared(whole[:-8], whole[:-8]).agrees


def test_nothing_hides_behind_or_beside_an_array():
    assert "more bytes follow" in refusal(npy(grid()) + npy(grid()))
    assert refusal(mat(a=1) + mat(a=2)[128:])
    with zipfile.ZipFile(content := io.BytesIO(npz(a=1)), "a") as archive:
        archive.writestr("note", "hi")
    assert found(npz(a=1), content.getvalue()) == [("note", None, "an array of 2")]


def test_a_pickle_is_not_loaded(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    trap = np.array([Trap()], object)
    assert all(map(refusal, (npy(trap), npz(a=trap), pickle.dumps(trap))))
    assert not (tmp_path / "sprung").exists()


def test_no_other_file_is_read(tmp_path):
    (other := tmp_path / "other.h5").write_bytes(hdf5(secret=[1.0]))
    [link] = arrays.read(hdf5(a=h5py.ExternalLink(str(other), "secret")), ARRAYS)
    assert (link.shape, link.values) == (f'a link to "secret" in "{other}"', [])
    external = hdf5(lambda f: f.create_dataset("a", (4,), "u1", external=[(str(other), 0, 4)]))
    layout = h5py.VirtualLayout((1,), "f8")
    layout[:] = h5py.VirtualSource(str(other), "secret", (1,))
    with h5py.File(tmp_path / "virtual.h5", "w") as file:
        file.create_virtual_dataset("a", layout)
    for content in (external, (tmp_path / "virtual.h5").read_bytes()):
        assert "kept in other files" in refusal(content)


def test_cycles_of_links_end():
    def fill(file):
        file.create_group("g")["up"] = file["/"]
        file["loop"] = h5py.SoftLink("/loop")

    shapes = [column.shape for column in arrays.read(hdf5(fill), ARRAYS)]
    assert shapes == ["a group", "the same group as the root", 'a link to "/loop"']


def test_a_small_file_that_declares_a_huge_array_is_refused(tmp_path):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(huge_npy := io.BytesIO(), header)
    assert "4 GiB of memory" in refusal(huge_npy.getvalue())
    np.lib.format.write_array_header_1_0(no_bytes := io.BytesIO(), header | {"descr": "V0"})
    assert refusal(no_bytes.getvalue())
    huge_hdf5 = hdf5(lambda file: file.create_dataset("a", (10**6, 10**6), "f8", chunks=(9, 9)))
    with netCDF4.Dataset(tmp_path / "a.nc", "w", format=CLASSIC[0]) as file:
        file.createDimension("time", None)
        file.createVariable("a", "f8", ("time",))[0] = 1
    huge_netcdf = b"CDF\1\x7f\0\0\0" + (tmp_path / "a.nc").read_bytes()[8:]
    small = mat(a=grid())
    sizes = struct.pack("<2i", 4, 10), struct.pack("<2i", 10**6, 10**6)
    packed = zlib.compress(zlib.decompress(small[136:]).replace(*sizes))
    huge_mat = small[:132] + struct.pack("<i", len(packed)) + packed
    for content in (huge_hdf5, huge_netcdf, huge_mat):
        assert "over the limit of 1 GiB" in refusal(content)


def test_a_zip_bomb_is_refused_before_it_is_unpacked():
    content = bytearray(npz(a=grid()))
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, 2**31)
    assert "over the limit of 1 GiB" in refusal(bytes(content))


def test_damaged_files_give_columns_or_a_refusal(netcdf, monkeypatch):
    monkeypatch.setattr(child, "MAX_SECONDS", 2)
    rng, refused = random.Random(1), 0
    for content in (npz(a=grid()), (OCTAVE / "v6.mat").read_bytes(), netcdf(CLASSIC[0])):
        for _ in range(30):
            damaged = bytearray(content)
            damaged[rng.randrange(len(content))] ^= 0x7F
            try:
                assert arrays.read(bytes(damaged), ARRAYS)
            except UnreadableError:
                refused += 1
    assert refused > 20


@pytest.fixture
def with_h5py(tmp_path, monkeypatch):
    """Starts a new child, in which this source stands in for h5py."""

    def replace(source):
        (tmp_path / "h5py.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        child.stop()

    yield replace
    child.stop()


@pytest.mark.parametrize(
    "source", [f"import os; os.kill(os.getpid(), {signal.SIGSEGV:d})", "sum(range(10**15))"]
)
def test_a_library_that_crashes_or_hangs_gives_a_verdict(with_h5py, monkeypatch, source):
    with_h5py(source)
    with monkeypatch.context() as patch:
        patch.setattr(child, "MAX_SECONDS", 1)
        assert "crashed on it, or took more than" in refusal(hdf5(a=1))
    assert found(npy(1), npy(2)) == [("array", "1", "2")]


def test_an_absent_library_is_named_only_when_it_is_needed(with_h5py):
    with_h5py("raise ModuleNotFoundError(name='h5py')")
    assert not compared(npy(1), npy(2)).agrees
    assert compared(hdf5(a=1), hdf5(a=1)).agrees
    with pytest.raises(MissingLibraryError, match="h5py") as raised:
        compared(hdf5(a=1), hdf5(a=2))
    assert "conform-harness[arrays]" in raised.value.hint
    assert raised.value.exit == Exit.WRONG_CALL
