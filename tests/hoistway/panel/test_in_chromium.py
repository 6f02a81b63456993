"""The panel as people use it: the real command, in a real browser."""

import re
import signal
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.broker import free_port
from tests.browser import PHONE, address, overflows_sideways
from tests.integration.rigs import Command, rig_building, save

MARKUP = '<img src=x onerror="throw 1">'
# What Chromium itself logs for each try at a server that is down. No script can prevent it.
WHILE_DOWN = re.compile(r"net::ERR_CONNECTION_(REFUSED|RESET)|net::ERR_EMPTY_RESPONSE")


@pytest.fixture
def start(tmp_path):
    """Runs a command on the test rig: six floors from 0, one car, collective."""
    with ExitStack() as commands:

        def start(name, *arguments, settings=None):
            building = save(rig_building(settings), tmp_path)
            return commands.enter_context(Command(name, building, *arguments))

        yield start


@pytest.fixture
def watch(page, start):
    def watch(*arguments, settings=None):
        page.goto(address(start("panel", "--port", 0, *arguments, settings=settings)))
        expect(page.locator(".display").first).not_to_be_empty()

    return watch


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def car_is(page, where):
    expect(page.locator(".car").first).to_have_attribute("aria-label", f"Car 1 {where}")


def is_lit(lamp, lit=True):
    expect(lamp).to_have_attribute("aria-pressed", str(lit).lower())


def test_a_hall_button_lights_and_a_car_comes_opens_and_puts_it_out(page, watch):
    watch("--speed", 5, settings={"doors.dwell_s": 600})
    button(page, "Pause").click()
    (lamp := button(page, "Floor 3, down")).click()
    is_lit(lamp)
    expect(page.locator("#requests")).to_contain_text("Floor 3, down")
    expect(page.locator("#cars tbody tr")).to_have_text("1S2Accelerating30")
    car_is(page, "at floor 0, door closed")

    button(page, "Play").click()
    car_is(page, "at floor 3, door open")
    is_lit(lamp, False)
    expect(page.locator(".display")).to_have_text("3")
    expect(page.locator(".lantern.down")).to_be_visible()
    landing = page.locator(".landing").nth(3).bounding_box()
    page.wait_for_function(
        "y => Math.abs(document.querySelector('.car').getBoundingClientRect().bottom - y) < 1",
        arg=landing["y"] + landing["height"],
    )


def test_an_injected_fault_is_named_and_the_car_returns_once_it_is_cleared_and_reset(page, watch):
    watch("--speed", 20)
    page.get_by_label("Fault", exact=True).select_option("Sensor dead")
    page.get_by_label("Place of the fault").select_option("Floor 2")
    button(page, "Inject").click()
    button(page, "Go to 4").click()
    alerts = page.locator("#alerts")
    expect(alerts).to_contain_text("Sensor dead: car 1, floor 2")
    expect(alerts).to_contain_text("Car 1: a floor sensor came out of order near floor 3")
    expect(page.locator("#cars")).to_contain_text("Fault")

    button(page, "Clear").click()
    expect(alerts).not_to_contain_text("Sensor dead")
    button(page, "Reset car 1").click()
    expect(alerts).to_be_empty()
    car_is(page, "at floor 4, door closed")


def test_the_page_says_that_the_server_is_lost_and_works_again_when_it_returns(page, start):
    port = free_port()
    page.goto(address(first := start("panel", "--port", port)))
    expect(page.locator(".display")).to_have_count(1)
    first.process.terminate()
    assert first.finish() == 0
    expect(page.get_by_role("status")).to_contain_text("The server is not answering")

    start("panel", "--port", port, "--cars", 2, "--speed", 20)
    expect(page.locator(".display")).to_have_count(2)
    expect(page.locator("#notice")).to_be_empty()
    button(page, "Go to 2").click()
    car_is(page, "at floor 2, door closed")
    page.errors[:] = [error for error in page.errors if not WHILE_DOWN.search(error)]


def test_a_frozen_server_counts_as_lost(page, start):
    page.goto(address(server := start("panel", "--port", 0)))
    expect(page.locator(".display")).to_have_text("0")
    server.process.send_signal(signal.SIGSTOP)
    expect(page.locator("#notice")).to_contain_text("not answering")
    server.process.send_signal(signal.SIGCONT)
    expect(page.locator("#notice")).to_be_empty()


def test_a_passenger_is_seen_waiting_then_riding_and_then_counted(page, watch):
    watch()
    button(page, "Pause").click()
    page.get_by_label("From").select_option("5")
    button(page, "Add passenger").click()
    expect(page.get_by_role("alert")).to_contain_text("origin and destination are both 5")
    page.get_by_label("From").select_option("2")
    button(page, "Add passenger").click()
    expect(page.locator(".landing").nth(2).locator(".waiter")).to_have_text("5")
    for _ in range(100):
        if page.locator(".riders .person").count():
            break
        button(page, "Step").click()
        page.wait_for_timeout(60)
    expect(page.locator(".riders .person")).to_have_count(1)
    page.get_by_label("Speed").press("End")
    expect(page.locator("#times")).to_contain_text("100")
    button(page, "Play").click()
    expect(page.locator("#served")).to_have_text("1")
    expect(page.locator("#mean")).to_have_text(
        "6.0 s"
    )  # 2 floors of 2 s, 1 s of ramps, 1 s of door


def test_the_door_is_held_and_the_fire_key_recalls_the_car(page, watch):
    watch("--speed", 20, settings={"safety.stuck_button_s": 86_400, "cars.home_floor": 4})
    button(page, "Hold door").click()
    car_is(page, "at floor 4, door open")
    page.wait_for_timeout(500)
    car_is(page, "at floor 4, door open")
    button(page, "Hold door").click()
    car_is(page, "at floor 4, door closed")
    button(page, "Recall to 0").click()
    expect(page.locator("#alerts")).to_contain_text("Fire recall")
    car_is(page, "at floor 0, door open")


def test_the_keyboard_alone_pauses_and_presses_a_hall_button(page, watch):
    watch()
    page.keyboard.press("p")
    expect(button(page, "Play")).to_be_visible()
    for key in ["Tab"] * 4:
        page.keyboard.press(key)
    expect(button(page, "Floor 0, up")).to_be_focused()
    for key in ["ArrowUp", "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    is_lit(button(page, "Floor 1, up"))
    page.keyboard.press("Tab")
    expect(page.get_by_label("From")).to_be_focused()


def test_a_keypad_tells_which_car_to_take(page, watch):
    watch("--dispatcher", "destination")
    button(page, "Pause").click()
    button(page, "Floor 2, keypad").click()
    page.get_by_role("dialog").get_by_role("button", name="5").click()
    expect(page.locator("#requests")).to_contain_text("Floor 2 to 5Car 1")


def test_each_end_of_a_link_shows_only_what_it_can_see_and_says_when_the_other_goes(page, start):
    link = f"socket://127.0.0.1:{free_port()}"
    plant = start("plant", "--link", link, "--panel", 0, "--speed", 10)
    page.goto(address(plant))
    expect(page.locator("#notice")).to_contain_text("No controller is answering")
    control = start("panel", "--link", link, "--port", 0, "--state", "none")
    expect(page.locator("#notice")).to_be_empty()
    expect(page.locator("#cars .state, #pause")).to_have_count(0)
    page.get_by_label("From").select_option("1")
    button(page, "Add passenger").click()
    expect(page.locator("#served")).to_have_text("1")

    page.goto(address(control))
    car_is(page, "at floor 5, door closed")
    expect(page.locator("#cars .state")).to_have_text("S1")
    expect(page.locator("#pause, #inject, #arrive, #mean")).to_have_count(0)
    button(page, "Floor 2, up").click()
    car_is(page, "at floor 2, door closed")
    plant.process.kill()
    expect(page.locator("#notice")).to_contain_text("The rig is not answering")
    start("plant", "--link", link)
    expect(page.locator("#notice")).to_be_empty()


def test_the_slider_moves_through_a_recording(page, start, tmp_path):
    (people := tmp_path / "people.csv").write_text("time,origin,destination\n0,0,4\n900,4,1\n")
    recording = tmp_path / "run.jsonl"
    assert start("run", "--passengers", people, "--record", recording).finish() == 0
    with Command("panel", "--play", recording, "--port", 0) as player:
        page.goto(address(player))
        button(page, "Pause").click()
        expect(button(page, "Floor 2, up")).to_be_disabled()
        for seconds, clock, floor in [(600, "00:10:00", 4), (0, "00:00:00", 0)]:
            page.get_by_label("Time", exact=True).fill(str(seconds))
            expect(page.locator("#clock")).to_have_text(clock)
            expect(page.locator(".display")).to_have_text(str(floor))


def test_names_stay_text_and_a_small_building_fits_a_phone(page, watch):
    page.set_viewport_size(PHONE)
    floors = ["G", MARKUP, "2"]
    watch(settings={"name": MARKUP * 5, "building.floors": floors, "cars.count": 2})
    expect(page.locator("h1")).to_have_text(MARKUP * 5)
    button(page, "Pause").click()
    button(page, f"Floor {MARKUP}, up").click()
    expect(page.locator("#cars")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 1
    assert not overflows_sideways(page)
    assert page.locator("#tower").evaluate("card => card.scrollWidth <= card.clientWidth")


def test_sixty_floors_and_twelve_cars_fit_a_laptop_without_scrolling(page, watch):
    watch(settings={"building.floors": 60, "cars.count": 12})
    for name in ["Floor 59, down", "Floor 0, up", "Look inside car 12"]:
        expect(button(page, name)).to_be_in_viewport(ratio=1)


def test_the_printed_address_lets_a_browser_in_when_there_is_a_token(page, watch):
    watch("--token", "a-long-enough-token")
    assert "token" not in page.url
