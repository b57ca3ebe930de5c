"""The field of a family's own playset: its tokens, its photo and its path."""

import pytest
from playwright.sync_api import expect

from support import own_playset
from support.battlefield import centre, expect_at, expect_down, figure, key, put_back, target
from support.field import OUT_OF_SIGHT
from support.screens import LANDSCAPE, PHONE, assert_no_overlap, assert_no_scrolling, assert_well_made, settle

# The colour at the middle of a token's cut-out.
CUT_OUT_COLOUR = """async (token) => {
  const image = Object.assign(new Image(), { src: token.href.baseVal });
  await image.decode();
  const pen = document.createElement("canvas").getContext("2d");
  pen.drawImage(image, 0, 0, 21, 21);
  return [...pen.getImageData(10, 10, 1, 1).data].slice(0, 3);
}"""


def use_playset(hub, figures):
    (hub.data / "table.toml").write_text(own_playset.table_file(figures))
    hub.restart()


def open_with_photo(screens, hub, figures, size=LANDSCAPE):
    screen = screens.open(hub, size)
    own_playset.send_photo(hub, own_playset.paint_photo(screen, figures))
    expect(screen.locator("[data-figure] image")).to_have_count(len(figures))
    return screen


def two_a_side(**changes):
    places = {"ann": [0.15, 0.2], "bob": [0.3, 0.8], "cy": [0.7, 0.3], "di": [0.9, 0.7]}
    return {
        name: {"side": "red" if at[0] < 0.5 else "blue", "at": at, **changes.get(name, {})}
        for name, at in places.items()
    }


@pytest.mark.parametrize("photo", [True, False], ids=["photo", "plain"])
def test_sixty_tokens_their_arrows_and_the_dice_fit_every_screen(screens, hub, photo):
    figures = own_playset.figures(30, walkers=6)
    use_playset(hub, figures)
    hub.red_to_fire()
    hub.act(type="hit", figures=["sailor-2"])
    screen = open_with_photo(screens, hub, figures) if photo else screens.open(hub)

    for width, height in ((1024, 768), (1024, 600), (1024, 520), (960, 540), (600, 960), PHONE):
        screen.set_viewport_size({"width": width, "height": height})
        screen.wait_for_function(
            "() => Math.abs(document.querySelector('.cc-scene').clientHeight"
            " - document.querySelector('.cc-stage').clientHeight) < 2"
        )
        settle(screen)
        expect(screen.locator(".cc-target")).to_have_count(66)
        assert screen.evaluate(OUT_OF_SIGHT) == []
        assert_no_scrolling(screen)
        assert_no_overlap(screen)


def test_each_of_sixty_tokens_looks_different_and_takes_its_own_tap_even_in_a_heap(screens, hub):
    figures = {name: {"side": one["side"], "at": [0.5, 0.5]} for name, one in own_playset.figures(30).items()}
    use_playset(hub, figures)
    hub.new_game(options={"free_fire": True})
    hub.act(type="start")
    tablet = screens.open(hub, (1024, 520))

    drawings = tablet.locator("[data-figure] .cc-body").evaluate_all("(all) => all.map((one) => one.innerHTML)")
    assert len(set(drawings)) == 60
    assert tablet.evaluate(OUT_OF_SIGHT) == []
    target(tablet, "sailor-30").tap()
    expect_down(tablet, "sailor-30")
    assert hub.fallen() == {"sailor-30"}


def test_a_token_stands_at_his_place_on_the_photo_and_is_cut_from_it(screens, hub):
    figures = two_a_side()
    use_playset(hub, figures)
    hub.red_to_fire()
    tablet = open_with_photo(screens, hub, figures)

    photo = tablet.locator('image[*|href*="/api/playset/picture"]').bounding_box()
    assert photo["width"] / photo["height"] == pytest.approx(4 / 3, abs=0.01)
    for name, one in figures.items():
        place = (photo["x"] + one["at"][0] * photo["width"], photo["y"] + one["at"][1] * photo["height"])
        assert centre(target(tablet, name)) == pytest.approx(place, abs=3)
    # The first toy in the photo is red, and the second is green.
    colours = [figure(tablet, name).locator("image").evaluate(CUT_OUT_COLOUR) for name in ("ann", "bob")]
    assert colours == [pytest.approx([244, 37, 37], abs=12), pytest.approx([37, 244, 96], abs=12)]
    assert_well_made(tablet)


def test_there_is_a_path_only_if_somebody_walks(screens, hub):
    use_playset(hub, two_a_side())
    hub.red_to_fire()
    tablet = screens.open(hub)
    expect(tablet.locator("[data-figure]")).to_have_count(4)
    expect(tablet.locator("[data-tile], .cc-arrow, [data-firing-line]")).to_have_count(0)
    tablet.close()

    use_playset(hub, two_a_side(bob={"walks": True}))
    hub.red_to_fire()
    tablet = screens.open(hub)
    key(tablet, "bob-forward").tap()
    expect_at(tablet, "bob", 1)


def test_a_spectator_sees_the_tokens_on_the_plain_landscape(screens, hub):
    use_playset(hub, two_a_side())
    hub.red_to_fire()
    tv = screens.blank()
    own_playset.send_photo(hub, own_playset.paint_photo(tv, two_a_side()))
    asked = []
    tv.on("request", lambda request: asked.append(request.url))
    tv.goto(hub.lan_url)

    expect(tv.locator("[data-figure]")).to_have_count(4)
    assert not [url for url in asked if "/api/playset/picture" in url]


def test_a_game_keeps_its_own_figures_when_the_tables_playset_changes(screens, hub):
    hub.red_to_fire()
    use_playset(hub, two_a_side())
    tablet = screens.open(hub)
    expect(tablet.locator("[data-figure]")).to_have_count(26)

    hub.new_game("target-practice", options={"army": "both"})

    expect(tablet.locator("[data-figure] .cc-token")).to_have_count(4)
    assert_well_made(tablet)


def test_the_photo_is_only_for_a_game_with_the_tables_present_playset(screens, hub):
    use_playset(hub, two_a_side())
    hub.red_to_fire()
    moved = two_a_side(ann={"at": [0.4, 0.4]})
    use_playset(hub, moved)
    tablet = screens.blank()
    own_playset.send_photo(hub, own_playset.paint_photo(tablet, moved))
    asked = []
    tablet.on("request", lambda request: asked.append(request.url))
    tablet.goto(hub.lan_link)
    expect(tablet.locator("[data-figure]")).to_have_count(4)
    assert not [url for url in asked if "/api/playset/picture" in url]

    hub.new_game()

    expect(tablet.locator("[data-figure] image")).to_have_count(4)


def test_a_figures_name_stays_text(screens, hub):
    name = "<img src=x>"
    use_playset(hub, two_a_side(cy={"name": name}))
    hub.red_to_fire()
    tablet = screens.open(hub)

    expect(target(tablet, "cy")).to_have_attribute("aria-label", f"{name}, standing")
    expect(tablet.locator('img[src="x"]')).to_have_count(0)


def eight_a_side():
    """Two figures stand in the photo's corners, so that none of it can be cut off."""
    figures = own_playset.figures(8, walkers=2)
    figures["pirate-2"]["at"], figures["sailor-2"]["at"] = [0.03, 0.05], [0.97, 0.95]
    return figures


@pytest.mark.parametrize("free_fire", [False, True], ids=["path", "no path"])
@pytest.mark.parametrize("size", [(1024, 520), (1024, 600), (960, 540), PHONE], ids=str)
def test_the_photo_gets_most_of_the_width(screens, hub, size, free_fire):
    use_playset(hub, eight_a_side())
    hub.new_game(options={"free_fire": free_fire})
    hub.act(type="start")
    screen = open_with_photo(screens, hub, eight_a_side(), size)

    photo = screen.locator('image[*|href*="/api/playset/picture"]').bounding_box()
    assert photo["width"] > 0.55 * size[0]
    assert screen.evaluate(OUT_OF_SIGHT) == []
    assert_no_overlap(screen)


@pytest.mark.parametrize("size", [(1024, 520), PHONE], ids=str)
def test_the_token_in_question_is_in_full_colour_and_on_top_with_a_large_emblem(screens, hub, size):
    figures = eight_a_side()
    (hub.data / "table.toml").write_text(own_playset.table_file(figures, {"mast": "sailor-3"}))
    hub.restart()
    hub.clock.freeze()
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    screen = open_with_photo(screens, hub, figures, size)
    hub.clock.advance(5)
    castle.hit("mast")
    put_back(hub, castle, "mast", after_s=20)

    expect(screen.get_by_text("fell, and came back up.")).to_be_visible()
    token = figure(screen, "sailor-3").locator(".cc-token")
    expect(token).to_have_css("opacity", "1")
    expect(token.locator(".cc-dazed")).to_be_hidden()
    expect(screen.locator('svg:has(> [data-figure="sailor-3"])')).to_have_css("z-index", "1")
    assert screen.locator(".cc-message-panel .cc-emblem").bounding_box()["width"] >= 25
    assert_no_overlap(screen)
