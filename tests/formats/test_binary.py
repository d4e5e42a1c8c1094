from tests.compare.support import compared, found


def test_a_difference_is_shown_in_hex_at_its_offset():
    start = bytes(range(35))
    assert found(start + b"\x12\x3c", start + b"\x12\x3d") == [
        ("offset 36", "202122123c", "202122123d")
    ]


def test_bytes_that_are_cut_off_differ():
    assert found(bytes(32), bytes(16)) == [("offset 16", "00" * 16, None)]
    assert found(bytes(20), bytes(19))[0][0] == "offset 19"
    assert compared(bytes(100_000), bytes(99_999) + b"\1").different == 1


def test_no_leniency_applies():
    lenient = {"relative": "0.5", "allow": ("spacing", "spelling", "order"), "masks": (".*",)}
    assert not compared(b"\0 1.0", b"\0 1.1", **lenient).agrees
