"""What a parent does on the Playset page."""

from playwright.sync_api import expect

from support.screens import settle


def press(screen, name):
    settle(screen)
    screen.get_by_role("button", name=name, exact=True).tap()


def choose_photo(screen, content, name="table.jpg", kind="image/jpeg"):
    with screen.expect_file_chooser() as chooser:
        press(screen, "Choose a photo")
    chooser.value.set_files({"name": name, "mimeType": kind, "buffer": content})


def wait_for_photo(screen):
    screen.wait_for_function("() => document.querySelector('.playset-ground img')?.naturalWidth > 0")


def spot(screen, at):
    """The place on the screen of those fractions of the picture."""
    box = screen.locator(".playset-ground").bounding_box()
    return box["x"] + at[0] * box["width"], box["y"] + at[1] * box["height"]


def add_figure(screen, side, at, name=None, leader=False, walks=False):
    settle(screen)
    screen.locator(f".playset-sides .{side}").tap()
    markers = screen.locator(".playset-marker")
    count = markers.count()
    screen.locator(".playset-frame").scroll_into_view_if_needed()
    screen.touchscreen.tap(*spot(screen, at))
    expect(markers).to_have_count(count + 1)
    if name:
        screen.get_by_label("This figure's name").fill(name)
    for mark, wanted in (("Leader", leader), ("Walker", walks)):
        if wanted:
            press(screen, mark)


def save(screen):
    press(screen, "Save")
    expect(screen.get_by_role("button", name="Change the playset")).to_be_visible()


def by_name(hub):
    """The table's figures, each with his `id`."""
    return {each["name"]: each | {"id": figure} for figure, each in hub.state()["playset"]["figures"].items()}
