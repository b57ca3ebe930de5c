import pytest

from support.battlefield import put_back, roll_call, target
from support.screens import expect, settle
from support.shell import button, expect_in_step, open_from_menu, set_hidden, wait_for
from support.waiting import until

# Headless Chromium has no voices. This one goes on with each sentence until the test ends it.
# Like Safari, it loses a sentence that comes straight after a cancel().
VOICE = """
window.heard = [];
window.voices = [
  { name: "Cloud", lang: "en-US", localService: false, default: true },
  { name: "Local", lang: "en-GB", localService: true },
];
let saying = null;
let cancelling = 0;
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
window.finishSpeaking = () => { while (saying) { const said = saying; saying = null; said.onend(); } };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => voices,
  speak(utterance) {
    if (!utterance.text || cancelling) return;
    saying = utterance;
    heard.push(utterance.text);
    window.voice = utterance.voice.name;
  },
  cancel() {
    if (saying) heard.push("(cut off)");
    saying = null;
    cancelling += 1;
    setTimeout(() => (cancelling -= 1), 100);
  },
} });

window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { notes += 1; window.audio = this.context; start.call(this, when); };
"""
FILM = """
const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = function () { window.film = this; return play.call(this); };
"""
GATE, TOWER, GENERAL = "blue-gate", "blue-tower-1", "blue-general"


def wait_out_a_cancel(screen):
    """A page's timers fire in order, so this one ends after the voice's own, however slow the machine is."""
    screen.evaluate("new Promise((resolve) => setTimeout(resolve, 300))")


def heard(screen):
    wait_out_a_cancel(screen)
    return screen.evaluate("() => { finishSpeaking(); return heard; }")


def touch(screen):
    button(screen, "Menu").tap()
    button(screen, "Close").tap()
    wait_out_a_cancel(screen)


def fell(hub, screen, figure):
    """Returns what the call says."""
    game = hub.act(type="hit", figures=[figure])["game"]
    expect_in_step(screen, hub)
    return game["calls"][-1]["text"]


@pytest.fixture
def tablet(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub, script=VOICE)
    touch(tablet)
    return tablet


def test_a_hit_booms_and_is_called_once_in_a_local_voice(tablet, hub):
    call = fell(hub, tablet, GENERAL)
    assert "General" in call
    assert tablet.evaluate("notes") > 0

    hub.act(type="miss")
    expect_in_step(tablet, hub)
    assert heard(tablet) == [call]
    assert tablet.evaluate("voice") == "Local"


def test_no_name_is_sent_to_a_remote_voice(tablet, hub):
    tablet.evaluate("voices.pop()")
    fell(hub, tablet, GATE)
    assert heard(tablet) == []


def test_no_joke_voice_is_chosen_though_safari_marks_them_all_default(tablet):
    def apple(name, family, lang="en-US"):
        return {
            "name": name,
            "voiceURI": f"com.apple.{family}.{name}",
            "lang": lang,
            "localService": True,
            "default": True,
        }

    def chosen(*voices):
        script = "async (list) => { voices = list; return (await import('/static/app/voice.js')).localVoice().name; }"
        return tablet.evaluate(script, list(voices))

    jokes = apple("Albert", "speech.synthesis.voice"), apple("Grandpa", "eloquence.en-US")
    daniel, samantha = apple("Daniel", "voice.compact", "en-GB"), apple("Samantha", "voice.compact")
    assert chosen(*jokes, daniel, apple("Nicky", "ttsbundle"), samantha) == "Samantha"
    assert chosen(*jokes, apple("Moira", "voice.compact", "en-IE")) == "Moira"
    assert chosen(samantha | {"default": False}, apple("Ava", "voice.premium")) == "Ava"


def test_the_call_after_one_that_is_cut_off_is_not_lost(tablet):
    tablet.evaluate(
        """async () => {
          const { say, keepOnly } = await import("/static/app/voice.js");
          say(1, "first");
          say(2, "second");
          keepOnly([2]);
        }"""
    )
    assert heard(tablet) == ["first", "(cut off)", "second"]


def test_safari_is_asked_to_sound_with_the_mute_switch_on(screens, hub):
    tablet = screens.open(hub, script="navigator.audioSession = { type: 'auto' };")
    assert tablet.evaluate("navigator.audioSession.type") == "auto"
    touch(tablet)
    assert tablet.evaluate("navigator.audioSession.type") == "playback"


def test_nothing_sounds_before_the_first_tap_nor_is_saved_up_for_it(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub, script=VOICE)
    fell(hub, tablet, GATE)
    touch(tablet)
    assert (heard(tablet), tablet.evaluate("notes")) == ([], 0)


def test_undo_cuts_off_the_call_being_spoken(tablet, hub):
    call = fell(hub, tablet, GATE)
    hub.act(type="undo")
    expect_in_step(tablet, hub)
    assert heard(tablet)[:2] == [call, "(cut off)"]


def test_a_call_undone_while_it_waits_is_never_spoken(tablet, hub):
    first = fell(hub, tablet, GATE)
    second = fell(hub, tablet, TOWER)
    hub.act(type="undo")
    expect_in_step(tablet, hub)
    assert heard(tablet)[0] == first
    assert second not in heard(tablet)


def test_a_call_that_waited_too_long_is_dropped(tablet, hub):
    first = fell(hub, tablet, GATE)
    fell(hub, tablet, TOWER)
    tablet.evaluate("() => { const now = Date.now; Date.now = () => now() + 6000; finishSpeaking(); Date.now = now; }")
    assert heard(tablet) == [first]


def test_a_reload_replays_nothing(tablet, hub):
    fell(hub, tablet, GATE)
    tablet.reload()
    touch(tablet)

    call = fell(hub, tablet, TOWER)

    assert heard(tablet) == [call]


def test_what_happened_during_sleep_is_not_called_and_sound_comes_back(tablet, hub):
    set_hidden(tablet, True)
    hub.act(type="hit", figures=[GATE])
    set_hidden(tablet, False)
    expect_in_step(tablet, hub)
    touch(tablet)
    assert (heard(tablet), tablet.evaluate("notes")) == ([], 0)

    call = fell(hub, tablet, TOWER)
    assert heard(tablet) == [call]
    wait_for(tablet, "audio.state === 'running'")


def test_a_late_or_returning_call_is_never_announced(tablet):
    announced = tablet.evaluate(
        """async () => {
          const { announcer } = await import("/static/app/announcer.js");
          const steps = [];
          const follow = announcer({ announce: (_, call) => steps.at(-1).push(call.text), keepOnly() {} });
          const show = (calls, fresh) => { steps.push([]); follow({ id: 1, undo: null, calls }, fresh); };
          const win = { id: 5, text: "win", sound: "win" };
          const late = { id: 6, text: "late", sound: "hit", late: true };
          show([{ id: 4, text: "old", sound: "hit" }], true);
          show([late]);
          show([win, late]);
          show([{ id: 2, text: "from before the page loaded", sound: "hit" }, win, late]);
          return steps;
        }"""
    )
    assert announced == [[], [], ["win"], []]


def test_mute_is_silent_at_once_and_is_remembered(tablet, hub):
    call = fell(hub, tablet, GATE)
    button(tablet, "Mute").tap()
    assert heard(tablet) == [call, "(cut off)"]

    tablet.reload()
    expect(button(tablet, "Mute")).to_have_attribute("aria-pressed", "true")
    touch(tablet)
    call = fell(hub, tablet, TOWER)
    assert (heard(tablet), tablet.evaluate("notes")) == ([], 0)
    expect(tablet.locator("#said")).to_have_text(call)


def test_the_sound_test_unmutes_speaks_and_mentions_the_mute_switch(tablet):
    button(tablet, "Mute").tap()
    open_from_menu(tablet, "This tablet")
    button(tablet, "Test the sound").tap()

    expect(tablet.locator(".toast")).to_contain_text("mute switch")
    expect(button(tablet, "Mute")).to_have_attribute("aria-pressed", "false")
    assert len(heard(tablet)) == 1
    assert tablet.evaluate("notes") > 0


def test_every_effect_can_be_heard_and_none_clips(tablet):
    peaks = tablet.evaluate(
        """async (names) => {
          let seed = 1;
          Math.random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
          const { playEffect } = await import("/static/app/effects.js");
          const peaks = {};
          for (const name of names) {
            const context = new OfflineAudioContext(1, 3 * 22050, 22050);
            const output = context.createDynamicsCompressor();
            output.connect(context.destination);
            playEffect(name, output);
            const samples = (await context.startRendering()).getChannelData(0);
            peaks[name] = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
          }
          return peaks;
        }""",
        "roll step miss hit general question chime undo win punch bell card heal".split(),  # noqa: SIM905
    )
    assert {name: peak for name, peak in peaks.items() if not 0.04 < peak < 1} == {}


def test_a_silent_film_keeps_the_screen_on_over_plain_http_until_the_game_ends(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub, script=FILM)
    assert tablet.evaluate("navigator.wakeLock") is None

    touch(tablet)
    wait_for(tablet, "film.currentTime > 0 && !film.paused")

    for figure in hub.game()["can"]["hit"]:
        hub.act(type="remove", figure=figure)
    wait_for(tablet, "film.paused && !film.ended")


def test_the_film_plays_where_wake_lock_is_refused(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub, script=FILM + "navigator.wakeLock = { request: () => Promise.reject(new Error()) };")
    touch(tablet)
    wait_for(tablet, "Boolean(window.film) && film.currentTime > 0 && !film.paused")


def test_a_way_to_play_is_spoken_when_it_is_tapped(screens, hub):
    tablet = screens.open(hub, page="new", script=VOICE)
    button(tablet, "Free fire").tap()
    wait_for(tablet, "heard.includes('Free fire. Both of you shoot at once. No dice!')")
    button(tablet, "Castle Combat").tap()
    wait_for(tablet, "heard.slice(-2).join() === '(cut off),Castle Combat. Roll the dice, and take turns.'")


def hears(screen, *texts):
    """Waits until these are the last things said."""
    until(lambda: heard(screen)[-len(texts) :] == list(texts), what=f"the voice to say {texts}")


def test_a_question_is_spoken_whenever_it_comes_on_screen(hub, tablet):
    about_gate, about_tower = "Did a ball hit Blue's gate soldier?", "Did a ball hit Blue's tower soldier 1?"
    castle = hub.simple_node("castle")
    for name, question in (("gate", about_gate), ("tower-1", about_tower)):
        castle.hit(name)
        put_back(hub, castle, name, after_s=20)
        hears(tablet, question)

    hub.act(type="answer", question=hub.game()["questions"][1]["id"], answer="ignore")
    hears(tablet, about_gate)

    hub.act(type="undo")
    hears(tablet, about_tower)
    settle(tablet)
    tablet.locator('[data-key="next"]').tap()
    hears(tablet, about_tower, about_gate)


def test_the_roll_call_is_spoken_with_what_to_do_and_each_tap_on_it(hub, tablet):
    castle = hub.simple_node("castle")
    for figure in set(hub.game()["can"]["hit"]) - {GATE}:
        hub.act(type="remove", figure=figure)
    expect_in_step(tablet, hub)
    castle.hit("gate")
    hub.clock.advance(2)
    hears(tablet, "Is anybody still standing?", "Tap anybody who is still in the game. Then tap the green tick.")

    settle(tablet)
    target(roll_call(tablet), GATE).tap()
    hears(tablet, "Blue's gate soldier is still standing!")


def test_the_reason_why_a_figure_cannot_be_hit_is_spoken(hub, tablet):
    for _ in range(5):
        hub.act(type="miss")
    expect_in_step(tablet, hub)
    settle(tablet)
    target(tablet, GATE).tap()
    hears(tablet, "Red has no Battle Points left.")
