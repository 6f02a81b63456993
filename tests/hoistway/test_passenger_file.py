import re
from collections import Counter

import pytest

import hoistway
from hoistway import passenger_file
from hoistway.buildings import CONFIGS
from hoistway.demand import arrivals_for
from lift_model.errors import BadInput
from plant_sim.arrival import Arrival

HEADER = "time,origin,destination\n"
# In the ERC building, floor 3 has the index 0, and the entrance is floor 4.
CLEAN = [Arrival(25_500_000, 1, 4), Arrival(47_405_500, 5, 1)]


@pytest.fixture
def read(tmp_path):
    def read(text, settings=None, seed=1):
        path = tmp_path / "monday.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return arrivals_for(hoistway.load("erc", settings), path, seed)

    return read


def rides(people):
    return Counter((each.origin + 3, each.destination + 3) for each in people)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "25500,4,7\n47405.5,8,4\n",
        HEADER + "13:10:05.5,8,4\n07:05:00,4,7",
        HEADER + "7:05,4.0,7.0\n47405.5,8,4\n",
        HEADER + "7:05 AM,4,7\n1:10:05.5\N{NARROW NO-BREAK SPACE}p.m.,8,4\n",
        HEADER + "2025-03-04 07:05,4,7\n2025-03-04T13:10:05.500,8,4\n",
        HEADER + "2025-03-04T07:05:00+01:00,4,7\n2025-03-04T13:10:05.5+01:00,8,4\n",
        HEADER + "3/4/2025 7:05 AM,4,7\n3/4/2025 1:10:05.5 PM,8,4\n",
        HEADER + '"Mar 4, 2025, 7:05 AM",4,7\n4 March 2025 13:10:05.5,8,4\n',
        HEADER + '"25500","4","7"\n"47405,5","8","4"\n',
        HEADER + "\n25500,4,7\n   \n,,\n47405.5,8,4,\n\n",
        "\ufefftime;origin;destination\r\n25500;4,0;7\r\n47405,5;8;4\r\n",
        "time;origin;destination\r04.03.2025 07:05;4;7\r04.03.2025 13:10:05,5;8;4\r",
        "To\tFROM\tTime (s) \n7\t4\t25500\n4\t8\t47405.5\n",
        "time, origin, destination, size\n25500, 4, 7\n47405.5, 8, 4, 1\n",
        'Survey, time\n\nid,time,from,to,note\n1,25500,4,7,"a\nb"\n2,47405.5,8,4,\n',
        "date,time,from,to\n2025-03-04,07:05,4,7\n2025-03-04,13:10:05.5,8,4\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize(
    ("times", "seconds"),
    [
        (["12:05 AM", "12:05 PM", "7 pm", "25:00"], [300, 43_500, 68_400, 90_000]),
        (["2025-03-01 00:10", "2025-02-28 23:50"], [85_800, 87_000]),
        (["12/03/2025 01:00", "13/03/2025 01:00"], [3600, 90_000]),
        (["03/12/2025 01:00", "03/13/2025 01:00"], [3600, 90_000]),
        (["1,234", "2"], [1.234, 2]),
        (["1.234", "2.5"], [1.234, 2.5]),
        (["43200.123456789", "43201.987654321"], [43_200.123, 43_201.988]),
    ],
)
def test_times_count_from_the_first_midnight(read, times, seconds):
    people = read("time;from;to\n" + "".join(f"{time};4;7\n" for time in times))
    assert [each.time_ms / 1000 for each in people] == seconds


def test_a_row_takes_what_it_leaves_empty_from_its_kind(read):
    kinds = {"traffic.kinds": {"bed": {"share": 1, "size": 6, "transfer_s": 8}}}
    text = "time,from,to,kind,size,transfer_s\n0,4,5,Bed,,\n1,4,5,bed,7,0\n2,4,5,,1.5,2.25\n"
    found = [(each.kind, each.size, each.transfer_ms) for each in read(text, kinds)]
    assert found == [("bed", 6000, 8000), ("bed", 7000, 0), ("", 1500, 2250)]


def test_whatever_is_ignored_is_named(read, caplog):
    read("Monday\ntime,weight,from,to,,\n0,80,4,5,x,\n")
    assert 'ignored column "weight", column 5, what is above the header on line 2.' in caplog.text


def test_a_capacity_in_kilograms_needs_sizes(read):
    kilograms = {"cars.capacity": 1000}
    assert read("time,from,to,size\n0,4,5,80\n", kilograms)[0].size == 80_000
    with pytest.raises(BadInput, match="probably kilograms"):
        read("time,from,to,size\n0,4,5,\n", kilograms)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: there is no header"),
        ("0,4,5\n", "line 1: there is no header"),
        (HEADER, "there are no passengers"),
        ("Title\ntime,origin,goal\n", "line 2: the header has no destination column"),
        ("time,origin,from,to\n0,4,5,6\n", '"origin" and "from" both give the origin'),
        (HEADER + "0,4,5\n\n1,7,7\n", "line 4: origin and destination are both 7."),
        (HEADER + "0,4,5\n" * 5000 + "0,4,9\n", 'line 5002: destination is "9", but the floors'),
        ('time,from,to,note\n0,4,5,"a\nb"\n1,4.5,5,\n', 'line 4: origin is "4.5"'),
        (HEADER + "0,4\n", "line 2: destination is empty"),
        (HEADER + ",4,5\n", "line 2: time is empty"),
        (HEADER + "-1,4,5\n", 'line 2: time is "-1"'),
        (HEADER + "nan,4,5\n", 'line 2: time is "nan"'),
        (HEADER + "1e400,4,5\n", 'line 2: time is "1e400"'),
        (HEADER + "7:65,4,5\n", 'line 2: time is "7:65"'),
        (HEADER + "05:30.5,4,5\n", 'line 2: time is "05:30.5"'),
        (HEADER + "13:05 AM,4,5\n", "the hour is at most 12"),
        (HEADER + "07:00-07:05,4,5\n", "in an end column"),
        (HEADER + "0.295138889,4,5\n", "look like a spreadsheet's days"),
        (HEADER + "45720.2951388889,4,5\n", "look like a spreadsheet's days"),
        (HEADER + "46391.3333,4,5\n46391.3403,5,4\n", "look like a spreadsheet's days"),
        (HEADER + "1,5,4,7\n", "line 2: it has 4 values and the header has 3"),
        (HEADER + '5,4,7\n"1,234",4,7\n', 'line 3: "1,234" is ambiguous'),
        ("time;from;to\n5;4;7\n1.234;4;7\n", 'line 3: "1.234" is ambiguous'),
        (
            HEADER + "3/4/2025 7:00,4,5\n4/4/2025 7:00,4,5\n",
            'line 2: the dates, such as "3/4/2025"',
        ),
        (HEADER + "2025-03-04 7:00,4,5\n7:05,4,5\n", "line 3: time has no date"),
        (HEADER + "2025-02-30 7:00,4,5\n", "a date should be like"),
        (HEADER + "2025-03-04T07:00Z,4,5\n2025-03-04T07:00+01:00,4,5\n", "Use one time zone"),
        ('time,from,to,note\n0,4,5,\n1,4,5,"oops\n2,4,5,\n', "line 3: a quotation mark"),
        ('time,from,to,note\n0,4,5,"\n1,4,5,"\n', "line 2: a quotation mark here takes in"),
        ("time,from,to,size\n0,4,5,14\n", "line 2: a size of 14 fits no car"),
        ("time,from,to,size\n0,4,5,0\n", 'line 2: size is "0"'),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00", "Save a workbook as CSV"),
        (HEADER + "0705,4,5\n0730,5,4\n", 'line 2: times such as "0705" could be seconds or'),
        ("time,from,to,count\n7:00,4,5,3\n", "line 2: every count has the same time"),
        (
            "time,from,to,count\n7:00,4,5,3\n7:05,4,5,3\n7:12,4,5,3\n",
            "line 4: the times are uneven",
        ),
        ("time,end,from,to,count\n7:00,7:00,4,5,3\n", "line 2: the end is not after the time"),
        ("time;end;from;to;count\n0;9;4;5;1,000\n", "it should be a whole number"),
        ("time,end,from,to,count\n0,9,4,5,\n", "every count from here on is empty or 0"),
        ("time,end,from,to,count\n0,9,4,5,2.5\n", "it should be a whole number"),
        ("time,end,from,to,count\n0,9,4,5,3e6\n0,9,4,6,3e6\n", "line 3: the counts pass the limit"),
        ("time,end,floor,in,out\n0,9,4,10,0\n0,9,5,10,0\n", "line 2: an entrance is counted"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_bad_file_gets_a_message_with_its_name_line_and_cause(read, text, message):
    with pytest.raises(BadInput, match=r"monday\.csv.*" + re.escape(message)):
        read(text)


@pytest.mark.parametrize("row", ["0,4,5\n", "noon,4,5\n"], ids=["good rows", "before reading them"])
def test_more_rows_than_the_limit_are_refused(read, monkeypatch, row):
    monkeypatch.setattr(passenger_file, "MAX_PASSENGERS", 10)
    assert len(read(HEADER + "0,4,5\n\n" * 10)) == 10
    with pytest.raises(BadInput, match="more than the limit of 10 rows"):
        read(HEADER + row * 11)


def test_counts_spread_over_their_intervals_by_the_seed(read, caplog):
    text = "time,from,to,count\n7:00,4,7,200\n7:05,8,4,30\n7:05,4,4,0\n7:15,5,6,2\n"
    people = read(text)
    by_interval = Counter((each.time_ms // 300_000 - 84, each.origin + 3) for each in people)
    assert by_interval == {(0, 4): 200, (1, 8): 30, (3, 5): 2}
    assert {each.time_ms // 60_000 - 420 for each in people[:200]} == {0, 1, 2, 3, 4}
    assert "spread over the 300 s" in caplog.text
    assert people == read(text) != read(text, seed=2)


def test_an_end_column_gives_each_interval(read):
    people = read("start,end,from,to,count\n7:00,7:01,4,7,50\n")
    assert len(people) == 50
    assert all(25_200_000 <= each.time_ms < 25_260_000 for each in people)


def test_counts_by_floor_come_in_from_the_entrance_and_go_out_to_it(read):
    people = read("time,floor,in,out\n7:00,7,5,1\n7:00,3,,2\n7:05,7,4,0\n")
    assert rides(people) == {(4, 7): 9, (7, 4): 1, (3, 4): 2}


@pytest.mark.parametrize("seed", range(10))
def test_counts_that_include_the_entrance_are_in_and_out_of_the_cars(read, seed):
    people = read("time,end,floor,in,out\n0,300,4,10,6\n0,300,6,2,7\n0,300,7,4,3\n", seed=seed)
    # Floor 4 is one end of all 16 rides, so there is only one way to match them.
    assert rides(people) == {(4, 6): 7, (4, 7): 3, (6, 4): 2, (7, 4): 4}


def test_a_ride_that_ends_in_the_next_interval_is_kept(read):
    assert rides(read("time,floor,in,out\n0,4,5,0\n300,8,0,5\n")) == {(4, 8): 5}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_spreadsheets_own_encodings_load(tmp_path, encoding):
    path = tmp_path / "people.csv"
    path.write_text("time;from;to;kind\n7:05;4;7;Gäste\n", encoding=encoding, newline="\r\n")
    assert arrivals_for(hoistway.load("erc"), path) == [Arrival(25_500_000, 1, 4, kind="Gäste")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_building_file_from_a_windows_editor_loads(tmp_path, encoding):
    text = (CONFIGS / "erc.toml").read_text().replace('"ERC"', '"Zürich"')
    path = tmp_path / "erc.toml"
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert hoistway.load(path).tables == hoistway.load("erc", {"name": "Zürich"}).tables
