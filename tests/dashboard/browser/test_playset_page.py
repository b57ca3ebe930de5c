"""The page on which a parent makes a playset."""

import io
import random

import pytest
from PIL import ExifTags, Image, ImageOps
from playwright.sync_api import expect

from support.own_playset import camera_photo, figures, paint_photo, plain_jpeg, quarters, send_photo
from support.playset_editor import add_figure, by_name, choose_photo, press, save, spot, wait_for_photo
from support.screens import SIZES, assert_well_made, settle

PICTURE = "/api/playset/picture"
MARKUP = "<img src=x onerror=alert(1)>&\"'"


def editing(screens, hub, own=None, size=SIZES["landscape"]):
    if own:
        assert hub.post("/api/table", {"playset": {"figures": own}})[0] == 200
    screen = screens.open(hub, size, page="playset")
    press(screen, "Change the playset" if own else "Make your own")
    return screen


def save_with_unmoved_markers(screen):
    press(screen, "Save")
    expect(screen.get_by_role("dialog")).to_contain_text("Is each marker on its toy?")
    settle(screen)
    screen.get_by_role("dialog").get_by_role("button", name="Save").tap()
    expect(screen.get_by_role("button", name="Change the playset")).to_be_visible()


@pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)
def test_a_parent_makes_a_playset_from_the_menu(screens, hub, size):
    screen = screens.open(hub, size)
    for name in ("Menu", "Playset"):
        press(screen, name)
    expect(screen.get_by_role("heading", name="Castle Combat")).to_be_visible()
    assert_well_made(screen, scrolls=True)
    press(screen, "Make your own")
    choose_photo(screen, paint_photo(screen, figures(3)))
    wait_for_photo(screen)
    add_figure(screen, "red", (0.1, 0.3), "the Captain", leader=True)
    add_figure(screen, "red", (0.3, 0.8), walks=True)
    add_figure(screen, "blue", (0.9, 0.5), MARKUP)
    screen.get_by_text("Name the playset and sides").tap()
    screen.get_by_label("The playset's name").fill(MARKUP)
    screen.get_by_label("The red side's name").fill("Pirates")
    assert_well_made(screen, scrolls=True)
    save(screen)

    state, made = hub.state(), by_name(hub)
    assert (state["playset"]["name"], state["playset"]["sides"]) == (MARKUP, {"red": "Pirates", "blue": "Blue"})
    assert {name: (each["side"], each["leader"], each["walks"], each["at"]) for name, each in made.items()} == {
        "the Captain": ("red", True, False, pytest.approx([0.1, 0.3], abs=0.01)),
        "Red 1": ("red", False, True, pytest.approx([0.3, 0.8], abs=0.01)),
        MARKUP: ("blue", False, False, pytest.approx([0.9, 0.5], abs=0.01)),
    }
    expect(screen.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect(screen.locator(".cc-figure image")).to_have_count(3)
    assert_well_made(screen, scrolls=True)


def test_the_photo_is_sent_small_and_upright_with_no_location(screens, hub):
    screen = editing(screens, hub, figures(1))
    for orientation in range(1, 9):
        taken = camera_photo(orientation, "<>"[orientation % 2])
        assert Image.open(io.BytesIO(taken)).getexif().get_ifd(ExifTags.IFD.GPSInfo)
        choose_photo(screen, taken)
        expect(screen.locator(".playset-ground img[src^='data:']")).to_be_visible()
        save_with_unmoved_markers(screen)

        sent = hub.fetch(PICTURE)[2]
        image = Image.open(io.BytesIO(sent))
        assert (dict(image.getexif()), b"Exif" in sent, b"Phonemaker" in sent) == ({}, False, False)
        assert image.size == ((1600, 1200) if orientation < 5 else (1200, 1600))
        assert quarters(image) == quarters(ImageOps.exif_transpose(Image.open(io.BytesIO(taken)))), orientation
        expect(screen.locator(".cc-figure image")).to_have_count(2)
        press(screen, "Change the playset")


def test_any_picture_that_the_browser_opens_will_do_and_another_file_is_refused(screens, hub):
    screen = editing(screens, hub, figures(1))
    choose_photo(screen, b"This is no photo.")
    expect(screen.get_by_text("cannot open that file")).to_be_visible()
    # Noise makes the largest JPEG.
    noise = io.BytesIO()
    Image.frombytes("RGB", (1600, 1600), random.Random(1).randbytes(3 * 1600**2)).save(noise, "PNG", compress_level=0)
    choose_photo(screen, noise.getvalue(), "noise.png", "image/png")
    wait_for_photo(screen)
    save_with_unmoved_markers(screen)
    assert Image.open(io.BytesIO(hub.fetch(PICTURE)[2])).size == (1600, 1600)


def test_a_figure_keeps_his_sensor_through_changes_and_a_new_one_inherits_none(screens, hub):
    screen = editing(screens, hub)
    for side, at in (("red", (0.1, 0.3)), ("red", (0.1, 0.7)), ("blue", (0.9, 0.5))):
        add_figure(screen, side, at, leader=True)
    save(screen)
    before = by_name(hub)
    assert [name for name, each in before.items() if each["leader"]] == ["Red 2", "Blue 1"]
    for pin, name in ((4, "Red 1"), (5, "Red 2")):
        wiring = {"sensor": "switch", "pin": pin, "figures": [before[name]["id"]]}
        assert hub.post("/api/table", {"node": "castle", "input": f"pin-{pin}", "set": wiring})[0] == 200

    press(screen, "Change the playset")
    settle(screen)
    screen.mouse.move(*spot(screen, (0.1, 0.3)))
    screen.mouse.down()
    screen.mouse.move(*spot(screen, (0.6, 0.2)), steps=3)
    screen.mouse.up()
    screen.get_by_label("This figure's name").fill("Turncoat")
    for name in ("Leader", "Change side", "Red 2", "Remove"):
        press(screen, name)
    add_figure(screen, "red", (0.3, 0.3))
    add_figure(screen, "red", (0.3, 0.7))
    save(screen)

    after = by_name(hub)
    changed = {"name": "Turncoat", "side": "blue", "at": pytest.approx([0.6, 0.2], abs=0.01)}
    assert (after["Turncoat"], after["Blue 1"]) == (before["Red 1"] | changed, before["Blue 1"])
    assert after.keys() == {"Turncoat", "Blue 1", "Red 1", "Red 2"}
    assert "pin-5" not in (inputs := hub.get("/api/sensors")["nodes"]["castle"]["inputs"])
    assert inputs["pin-4"]["figures"] == [after["Turncoat"]["id"]]


def test_a_finger_and_the_arrow_keys_move_a_figure_and_nothing_else_changes(screens, hub):
    own = {"cook": {"side": "red", "at": [0.2, 0.5], "part_of": "mast"}, "gunner": {"side": "blue", "at": [0.8, 0.5]}}
    send_photo(hub, plain_jpeg("green"))
    hub.post("/api/table", {"playset": {"figures": own}})
    before, picture = by_name(hub), hub.state()["picture"]
    screen = screens.open(hub, page="playset")
    expect(screen.locator(".cc-figure image")).to_have_count(2)
    press(screen, "Change the playset")
    wait_for_photo(screen)
    settle(screen)
    finger = screen.context.new_cdp_session(screen)
    for kind, at in (("touchStart", (0.2, 0.5)), ("touchMove", (0.1, 0.4)), ("touchMove", (-0.02, 0.3))):
        x, y = spot(screen, at)
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    for _ in range(2):
        screen.get_by_role("button", name="gunner").press("ArrowUp")
    save(screen)

    assert by_name(hub) == {
        "cook": before["cook"] | {"at": pytest.approx([0, 0.3], abs=0.01)},
        "gunner": before["gunner"] | {"at": [0.8, 0.48]},
    }
    assert hub.state()["picture"] == picture
    for name in ("Change the playset", "No photo"):
        press(screen, name)
    save(screen)
    assert hub.state()["picture"] is None


def test_work_is_kept_through_a_mistake_a_lost_upload_and_a_visit_to_another_page(screens, hub):
    screen = editing(screens, hub)
    choose_photo(screen, plain_jpeg("green"))
    wait_for_photo(screen)
    add_figure(screen, "red", (0.2, 0.5))
    press(screen, "Save")
    expect(screen.get_by_text("The blue side has no figures yet.")).to_be_visible()
    add_figure(screen, "blue", (0.8, 0.5))
    for name in ("Cancel", "Keep editing", "Home", "Menu", "Playset"):
        press(screen, name)
    screen.route(f"**{PICTURE}", lambda route: route.abort(), times=1)
    press(screen, "Save")
    expect(screen.get_by_text("The figures are saved, but not the photo.")).to_be_visible()
    save(screen)
    assert (list(by_name(hub)), hub.fetch(PICTURE)[0]) == (["Red 1", "Blue 1"], 200)


def test_the_largest_playset_with_the_longest_names_can_be_saved_and_takes_no_more(screens, hub):
    own = {figure: each | {"name": f"{figure:海>40}"} for figure, each in figures(30).items()}
    lines = [f'{f} = {{ side = "{e["side"]}", name = "{e["name"]}", at = {e["at"]} }}' for f, e in own.items()]
    (hub.data / "table.toml").write_text("\n".join(["[playset.figures]", *lines, "[nodes]"]))
    hub.restart()
    before = hub.state()["playset"]
    screen = screens.open(hub, page="playset")
    press(screen, "Change the playset")
    settle(screen)
    screen.touchscreen.tap(*spot(screen, (0.5, 0.01)))
    expect(screen.get_by_text("no more than 30 figures")).to_be_visible()
    save(screen)
    assert (hub.state()["playset"], len(before["figures"])) == (before, 60)


def test_going_back_to_castle_combat_asks_first_and_deletes_the_photo(screens, hub):
    wired = hub.state()["nodes"]
    screen = editing(screens, hub, figures(2))
    choose_photo(screen, plain_jpeg("green"))
    wait_for_photo(screen)
    save_with_unmoved_markers(screen)
    expect(screen.locator(".cc-figure image")).to_have_count(4)
    for name in ("Back to Castle Combat", "Keep our playset"):
        press(screen, name)
    assert not hub.state()["playset"]["built_in"]

    press(screen, "Back to Castle Combat")
    with screen.expect_response(lambda response: response.request.method == "DELETE"):
        press(screen, "Delete it")

    expect(screen.get_by_role("button", name="Make your own")).to_be_visible()
    state = hub.state()
    assert (state["playset"]["built_in"], state["picture"], state["nodes"]) == (True, None, wired)


@pytest.mark.parametrize(("answer", "count"), [("Keep theirs", 16), ("Replace it with mine", 2)])
def test_a_save_asks_before_it_replaces_what_another_screen_saved_meanwhile(screens, hub, answer, count):
    screen = editing(screens, hub)
    add_figure(screen, "red", (0.2, 0.5))
    add_figure(screen, "blue", (0.8, 0.5))
    hub.post("/api/table", {"playset": {"figures": figures(8)}})
    send_photo(hub, plain_jpeg("green"))

    press(screen, "Save")
    expect(screen.get_by_role("dialog")).to_contain_text("changed on another screen")
    assert (len(by_name(hub)), hub.fetch(PICTURE)[0]) == (16, 200)
    press(screen, answer)

    expect(screen.locator(".playset-armies .cc-figure")).to_have_count(count)
    assert (len(by_name(hub)), hub.fetch(PICTURE)[0]) == (count, 200 if count == 16 else 404)


def test_a_new_photo_is_not_saved_unasked_until_a_marker_has_moved(screens, hub):
    screen = editing(screens, hub, figures(1))
    choose_photo(screen, plain_jpeg("green"))
    wait_for_photo(screen)
    for name in ("Save", "Keep editing"):
        press(screen, name)
    assert hub.state()["picture"] is None

    screen.get_by_role("button", name="Pirate 1").press("ArrowUp")
    save(screen)
    assert hub.state()["picture"]
