"""Finding and tapping things on Castle Combat's screen."""

import re

from playwright.sync_api import expect

from support.screens import settle

DOWN = re.compile(r"\bdown\b")


def figure(screen, name):
    """On the field. A roll call or a sheet may draw him too, later in the page."""
    return screen.locator(f'[data-figure="{name}"]').first


def target(screen, name):
    return figure(screen, name).get_by_role("button")


def key(screen, name):
    return screen.locator(f'[data-key="{name}"]')


def choice(screen, name):
    """A button on the sheet that is open."""
    return screen.get_by_role("dialog").get_by_role("button", name=name, exact=True)


def roll(screen, army, total):
    settle(screen)
    screen.locator(f'.cc-turn-controls [data-roll="{army}"] [data-key="dice-{total}"]').tap()
    expect(screen.locator(f".cc-banner.cc-{army}")).to_contain_text(re.compile(r"rolled \d|Battle Points"))


def step(screen, walker, onto, direction="forward"):
    settle(screen)
    key(screen, f"{walker}-{direction}").tap()
    expect_at(screen, walker, onto)


def hit(screen, name):
    settle(screen)
    target(screen, name).tap()
    settle(screen)
    choice(screen, "Hit!").tap()
    expect_down(screen, name)


def roll_call(screen):
    return screen.get_by_role("region", name="Roll call")


def confirm_roll_call(screen):
    expect(roll_call(screen)).to_be_visible()
    settle(screen)
    key(screen, "roll-call-done").tap()


def put_back(hub, node, name, after_s):
    """Sets a fallen figure's input again, and lets it stay set for long enough to count."""
    hub.clock.advance(after_s)
    node.set(name)
    hub.clock.advance(4)


def expect_at(screen, walker, space):
    where = f"on space {space}" if space else "on his circle"
    expect(figure(screen, walker).locator("[role=button]")).to_have_attribute("aria-label", re.compile(rf"{where}\b"))


def expect_down(screen, name):
    expect(figure(screen, name)).to_have_class(DOWN)
    # The score and the messages are drawn a frame after a sensor's fall.
    expect(screen.locator(".cc-falling")).to_have_count(0)


def expect_standing(screen, name):
    expect(figure(screen, name)).not_to_have_class(DOWN)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def standing(hub, army):
    return [name for name, now in hub.game()["figures"].items() if name.startswith(army) and now["standing"]]
