"""report.html, as Chromium shows it."""

import pytest
from playwright.sync_api import expect

import hoistway
from hoistway.report import axes, car_charts, wait_charts
from hoistway.report.run_page import write_report
from hoistway.results import Result
from hoistway.simulation import Simulation
from plant_sim.arrival import Arrival
from plant_sim.ledger import Ledger
from plant_sim.monitors import Rule
from tests.browser import PHONE, overflows_sideways
from tests.integration.rigs import Command, rig_building

MARKUP = "</title><b>&amp;{{ 7*7 }}"
# A run of n floors takes 2n + 1 s and the door 1 s, so these wait 6 s, 1 s and 10 s.
THREE = [Arrival(0, 2, 4), Arrival(100_000, 4, 0), Arrival(200_000, 4, 5, kind="cart")]


@pytest.fixture
def show(page, tmp_path):
    def show(result):
        write_report(result, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())

    return show


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def figure(page, name):
    return page.locator(".figures div", has_text=name).locator(".value")


def test_the_report_has_the_figures_worked_out_by_hand(page, show):
    show(hoistway.simulate(rig_building(), THREE))
    expect(figure(page, "Mean wait")).to_have_text("5.7 s")
    expect(figure(page, "Served")).to_have_text("3")
    floors = section(page, "Waits by floor").locator(".label, .text").all_inner_texts()
    assert floors[8:12] == ["4", "5.5", "10.0", "2"]
    assert floors[16:20] == ["2", "6.0", "6.0", "1"]
    kind = section(page, "Kinds of traveler").locator("tbody tr > *").all_inner_texts()
    assert kind[:4] == ["cart", "1", "10.0", "10.0"]
    work = section(page, "The work of each car").locator("td").all_inner_texts()
    assert work[:4] == ["3", "5", "13", "46"]  # 2 + 2 + 4 + 4 + 1 floors of 3.5 m
    expect(section(page, "How the cars spent their time").locator(".shares")).to_have_count(2)


def test_run_writes_a_report_that_fits_a_phone_and_prints_on_a_few_light_pages(page, tmp_path):
    with Command("run", "erc", "--out", tmp_path) as command:
        assert command.finish() == 0
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "report.html").as_uri())
    assert not overflows_sideways(page)
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert 2 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 4


def test_names_and_labels_stay_text(page, show):
    building = rig_building({"name": MARKUP, "building.floors": ["G", MARKUP]})
    show(hoistway.simulate(building, [Arrival(0, 1, 0, kind=MARKUP)]))
    assert page.title().startswith(MARKUP)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(section(page, "Kinds of traveler")).to_contain_text(MARKUP)
    expect(page.locator("b")).to_have_count(0)


def test_a_saturated_run_says_so_and_gives_no_mean_wait(page, show):
    show(hoistway.simulate(rig_building(), [Arrival(1000 * n, 0, 5) for n in range(600)]))
    expect(page.get_by_role("note")).to_contain_text("Saturated.")
    expect(figure(page, "Arriving")).to_have_text("300")
    expect(figure(page, "Mean wait")).to_have_count(0)


def test_a_failed_run_begins_with_what_went_wrong(page, show):
    simulation = Simulation(rig_building(), THREE)
    simulation.run_until(2)
    simulation.plant.monitors.report(Rule.OVERLOAD, 0, 3)
    show(Result(simulation.building, simulation.plant))
    violation, undelivered = page.get_by_role("note").all_inner_texts()
    assert "Car 1 set off overloaded at floor 3" in violation
    assert "1 passenger never delivered" in undelivered


def test_a_run_with_nobody_in_it_has_a_report(page, show):
    show(hoistway.simulate(rig_building(), []))
    expect(figure(page, "Served")).to_have_text("0")


def test_the_largest_building_with_a_year_of_busy_cars_stays_under_2_mb(tmp_path):
    labels = [f"{floor:&>40}" for floor in range(250)]
    building = rig_building({"building.floors": labels, "cars.count": 64})
    result = hoistway.simulate(building, [Arrival(0, 2, 4), Arrival(365 * 86_400_000, 249, 0)])
    for runs in result.runs:
        for n in range(3000):
            runs.add([10_000 + 500 * n, 100, 1, 1, 0, 10_400 + 500 * n, 200])
    write_report(result, tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 2_000_000


def test_a_path_is_cut_off_at_the_ends_of_its_span():
    runs = Ledger("started_ms", "from", "direction", "starts_trip", "riders", "ended_ms", "to")
    runs.add([0, 0, 1, 1, 0, 8000, 4])
    runs.add([20_000, 4, -1, 1, 0, 28_000, 0])
    assert car_charts.path(runs, 0, 4000, 22_000)[1:-1] == [(4, 2), (8, 4), (20, 4), (22, 3)]
    assert car_charts.path(runs, 0, 10_000, 15_000) == [(10, 4), (15, 4)]


def test_the_close_up_is_of_the_span_in_which_most_came():
    people = [Arrival(1000 * time_s, 0, 1) for time_s in (0, 500, 1000, 1010, 1020, 2000)]
    assert (
        960_000 < wait_charts.busiest_ms(hoistway.simulate(rig_building(), people), 60_000) <= 1e6
    )


@pytest.mark.parametrize(
    ("axis", "labels"),
    [
        (axes.number_axis(43), "0 10 20 30 40 50"),
        (axes.number_axis(0.3, steps=3), "0 0.1 0.2 0.3"),
        (axes.number_axis(0), "0 1 2 3 4 5"),
        (axes.number_axis(30_000, steps=3), "0 10k 20k 30k"),
        (axes.clock_axis(7.2 * 3600, 13 * 3600), "08:00 09:00 10:00 11:00 12:00 13:00"),
        (axes.clock_axis(1, 5 * 86_400 - 1), "Day 2 Day 3 Day 4 Day 5"),
        (axes.floor_axis([str(floor) for floor in range(60)], 4), "0 20 40 59"),
    ],
)
def test_ticks_fall_on_round_values(axis, labels):
    assert " ".join(label for _, label in axis.ticks) == labels
