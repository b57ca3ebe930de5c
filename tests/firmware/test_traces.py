import contextlib
import io
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_common.system.errors import BadInput
from battlekeep_firmware.traces import reader
from battlekeep_firmware.traces import recorder as recorder_module
from battlekeep_firmware.traces.analysis import analyse_trace
from battlekeep_firmware.traces.reader import LONGEST_ROW, load_trace
from battlekeep_firmware.traces.recorder import MAX_TRACE_BYTES, Recorder

PLAIN = "seconds,pin,level\n0.00005,4,1\n1.25,17,0\n"
EDGES = [(0.00005, 4, 1), (1.25, 17, 0)]


def read_trace(raw, source):
    return reader.read_trace(io.BufferedReader(io.BytesIO(raw)), source)


@pytest.mark.parametrize(
    "raw",
    [
        PLAIN.encode(),
        PLAIN.strip().encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.replace(",", "\t").encode("utf-16"),
        b"seconds;pin;level\n0,00005;4;1\n1,25;17;0\n",
        b"sep=;\nSeconds; PIN ;Level\n5,00E-05;4,00;1,00\n;;\n\n1,25;17;0\n;;\n",
        b'"seconds","pin","level"\n"0,00005","4","1"\n"1,25","17","0"\n',
        b"Gate, second try,,\n\nlevel,note,pin,seconds,\nHIGH,caf\xe9,GPIO4,5e-5,\n# a remark\nlow,,17,1.25,\n",
        b"seconds,pin,level\n1.25,17,0\nseconds,pin,level\n.00005,04,1\n",
    ],
)
def test_a_trace_opens_as_a_spreadsheet_saves_it(raw):
    assert list(read_trace(raw, "t.csv")) == EDGES


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("soon,4,1", "seconds is 'soon'"),
        ("-1,4,1", "seconds is '-1'"),
        ("nan,4,1", "seconds is 'nan'"),
        ("1e999,4,1", "seconds is '1e999'"),
        ("2,28,1", "pin is '28'"),
        ("2,4.5,1", "pin is '4.5'"),
        ("2,4,2", "level is '2'"),
        ("2,4,10", "level is '10'"),
        ("2,4", "level is missing"),
        ("2,5,1,0", "the row has more cells"),
        ("1.2,17,1", "GPIO17 goes back in time"),
        ('2,"4,1', "this is not a row of CSV"),
    ],
)
def test_a_bad_row_is_named_by_its_line(row, words):
    with pytest.raises(BadInput, match=f"^t.csv, line 5: {words}"):
        read_trace(f"{PLAIN}\n{row}\n3,4,0\n".encode(), "t.csv")


@pytest.mark.parametrize("raw", [b"", b"1.0,4,1\n", b"PK\x03\x04\x00\x00"])
def test_a_file_without_the_header_is_told_what_to_add(raw):
    with pytest.raises(BadInput, match="header seconds,pin,level"):
        read_trace(raw, "t.csv")


def test_a_missing_column_is_named():
    with pytest.raises(BadInput, match="line 2: no column is named seconds"):
        read_trace(b"\ntime;pin;level\n", "t.csv")


def test_a_trace_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_TRACE_BYTES + 1)
    with pytest.raises(BadInput, match="64 MiB"):
        load_trace(tmp_path / "big.csv")


@pytest.mark.parametrize(
    ("head", "filling", "words"),
    [
        ("", ",", "line 1: a row may have 10,000 characters"),
        (PLAIN, "1,", "line 4: a row may have"),
        (PLAIN, '"\n",', "a row may have"),
        ("", "\n", "lines in a row have no edge"),
        (PLAIN, "#\n", "lines in a row have no edge"),
    ],
)
def test_a_huge_file_that_is_no_trace_is_refused_without_being_read(tmp_path, monkeypatch, head, filling, words):
    monkeypatch.setattr(reader, "MOST_LINES_WITHOUT_AN_EDGE", 5000)
    (path := tmp_path / "t.csv").write_text(head + filling * 2**22)
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match=words):
            load_trace(path)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_a_row_may_be_exactly_as_long_as_the_limit(end):
    assert len(list(read_trace(f"{PLAIN}{'2,4,0':{LONGEST_ROW}}{end}".encode(), "t.csv"))) == 3
    with pytest.raises(BadInput, match="line 4: a row may have"):
        read_trace(f"{PLAIN}{'2,4,0':{LONGEST_ROW + 1}}{end}".encode(), "t.csv")


@given(st.sampled_from([b"", PLAIN.encode()]), st.binary() | st.text('0147.,;e-"\n\r\t\0 ٣').map(str.encode))
def test_any_bytes_are_a_trace_or_a_clear_refusal(head, rest):
    with contextlib.suppress(BadInput):
        edges = list(read_trace(head + rest, "t.csv"))
        assert edges == sorted(edges, key=lambda edge: edge[0])
        assert all(seconds >= 0 and 0 <= pin <= 27 and level in (0, 1) for seconds, pin, level in edges)
        analyse_trace(edges, {"tower": InputSpec(sensor="switch", pin=4)})


def test_a_recording_stops_at_the_limit_and_can_still_be_read(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder_module, "MAX_TRACE_BYTES", 50)
    recorder = Recorder(tmp_path / "t.csv")
    recorder.open()
    recorder.begin(100)
    for n in range(5):
        recorder.edge(100 + n, 4, n % 2)
        recorder.flush()
    assert "The recording has stopped" in recorder.problems()[0]
    assert list(load_trace(tmp_path / "t.csv")) == [(0, 4, 0), (1, 4, 1)]


def record(path, first_levels, edges):
    """One run of a node, whose pins rest low."""
    recorder = Recorder(path)
    recorder.open()
    for pin, level in first_levels.items():
        recorder.first_level(500, pin, level, rest=0)
    recorder.begin(500)
    for seconds, pin, level in edges:
        recorder.edge(500 + seconds, pin, level)
    recorder.close()


def detect(path):
    wiring = {"tower": InputSpec(sensor="switch", pin=4), "gate": InputSpec(sensor="switch", pin=5)}
    return [(event.input, event.kind) for event in analyse_trace(load_trace(path), wiring).events]


def test_a_restart_adds_to_the_recording_and_each_hit_is_detected_once(tmp_path):
    record(path := tmp_path / "t.csv", {4: 0, 5: 0}, [(7, 4, 1), (8, 5, 1)])
    first_run = path.read_bytes()
    assert first_run == b"seconds,pin,level\n7.000000,4,1\n8.000000,5,1\n"
    # The tower was set again while the node was off, and the gate was not.
    record(path, {4: 0, 5: 1}, [(1, 4, 1)])
    assert path.read_bytes().startswith(first_run)
    assert detect(path) == [("tower", "hit"), ("gate", "hit"), ("tower", "set"), ("tower", "hit")]


@pytest.mark.parametrize("end", [b"", b"\n", b"\n9.5", b"\n9.5,4,", b"\n\0\0\0"])
def test_a_recording_that_a_power_cut_tore_goes_on_from_its_last_whole_row(tmp_path, end):
    (path := tmp_path / "t.csv").write_bytes(b"seconds,pin,level\n7.000000,4,1" + end)
    record(path, {4: 1}, [(1, 4, 0)])
    assert list(load_trace(path)) == [(7, 4, 1), (10, 4, 0)]


def test_the_limit_counts_what_earlier_runs_recorded(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder_module, "MAX_TRACE_BYTES", 40)
    record(path := tmp_path / "t.csv", {}, [(1, 4, 1)])
    record(path, {}, [(1, 4, 0)])
    assert list(load_trace(path)) == [(1, 4, 1)]


def test_a_recording_adds_to_nothing_but_an_earlier_recording(tmp_path):
    (path := tmp_path / "table.toml").write_text("[board]")
    with pytest.raises(BadInput, match="not an earlier recording"):
        Recorder(path).open()
    assert path.read_text() == "[board]"
