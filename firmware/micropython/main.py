# A Battlekeep node for a Pico W or an ESP32. It needs only settings.py. See docs/other-boards.md.
import asyncio
import gc
import json
import os
from time import ticks_diff, ticks_ms

import network
import settings

from machine import Pin

wifi = network.WLAN(network.STA_IF)
wifi.active(True)  # First, because an ESP32's random numbers come from its radio.
wifi.config(pm=wifi.PM_NONE)  # A radio that saves power delays hits.
BOOT, USER = os.urandom(6).hex(), f"{settings.TABLE}/{settings.NODE}"
TOPIC = f"battlekeep/v1/{USER}/"
levels, waiting, seq = {}, {}, 0  # `waiting` has each event that is not acknowledged, by its seq.


async def watch(name: str, pin: Pin) -> None:
    global seq
    reads, since = None, 0
    while True:
        level, hold_ms = ("hit", settings.HIT_AFTER_MS) if pin.value() else ("set", settings.SET_AFTER_MS)
        if level != reads:
            reads, since = level, ticks_ms()
        elif level != levels.setdefault(name, level) and len(waiting) < 99 and ticks_diff(ticks_ms(), since) >= hold_ms:
            levels[name], seq = level, seq + 1
            waiting[seq] = ({"boot": BOOT, "seq": seq, "input": name, "kind": level}, since)
        await asyncio.sleep_ms(2)


def strings(*texts: str) -> bytes:
    return b"".join(len(data).to_bytes(2, "big") + data for data in map(str.encode, texts))


def packet(kind: int, body: bytes) -> bytes:
    return bytes([kind, len(body)] if len(body) < 128 else [kind, len(body) & 127 | 128, len(body) >> 7]) + body


def message(leaf: str, fields: dict) -> bytes:
    return packet(0x30, strings(TOPIC + leaf) + json.dumps(dict(fields, sent_ms=ticks_ms())).encode())


async def speak(link: asyncio.StreamWriter) -> None:
    reported_at, sent_at, sent_seq = None, ticks_ms(), 0
    while True:
        if reported_at is None or ticks_diff(ticks_ms(), reported_at) >= 2000:
            status = {"online": True, "boot": BOOT, "inputs": levels, "pending": len(waiting), "seq": seq}
            link.write(message("status", status) + packet(0xC0, b""))  # And a ping, so that silence means trouble.
            reported_at = ticks_ms()
        for number in sorted(waiting)[:8]:
            if number > sent_seq:
                event, since = waiting[number]
                age_ms = ticks_diff(ticks_ms(), since) % 2**30  # It would turn negative after six days.
                link.write(message("event", dict(event, age_ms=age_ms)))
                sent_at, sent_seq = ticks_ms(), number
        if not waiting or ticks_diff(ticks_ms(), sent_at) >= 1000:
            sent_seq = 0  # Whatever still waits is sent again.
        await link.drain()
        await asyncio.sleep_ms(5)


async def read_packet(link: asyncio.StreamReader) -> None:
    kind, size = await link.readexactly(2)
    body = await link.readexactly(size if size < 128 else size - 128 + (await link.readexactly(1))[0] * 128)
    if (kind == 0x20 and body[1]) or (kind == 0x90 and body[2] == 0x80):
        raise OSError("the broker refused the login. Check TABLE, NODE and PASSWORD")
    if kind == 0x30 and (ack := json.loads(body[2 + body[1] :]))["boot"] == BOOT:
        waiting.pop(ack["seq"], None)


async def connect_and_talk() -> None:
    if not wifi.isconnected():
        wifi.disconnect()  # `connect` can fail while an earlier attempt is still running.
        wifi.connect(settings.WIFI_NAME, settings.WIFI_PASSWORD)
        for _ in range(200):
            await asyncio.sleep_ms(0 if wifi.isconnected() else 100)
    if not wifi.isconnected():
        raise OSError("no Wi-Fi. Check WIFI_NAME and WIFI_PASSWORD")
    link, _ = await asyncio.wait_for(asyncio.open_connection(settings.HUB, settings.PORT), 5)
    speaking = asyncio.create_task(speak(link))  # It starts after the two packets below.
    try:
        # Log in with MQTT 3.1.1, a clean session, a last will and a keep-alive of 4 s. Then subscribe.
        login = strings(BOOT, TOPIC + "status", json.dumps({"online": False, "boot": BOOT}), USER, settings.PASSWORD)
        link.write(packet(0x10, strings("MQTT") + b"\x04\xc6\x00\x04" + login))
        link.write(packet(0x82, b"\x00\x01" + strings(TOPIC + "ack") + b"\x00"))
        while True:
            await asyncio.wait_for(read_packet(link), 6)
    finally:
        speaking.cancel()
        await link.wait_closed()


async def main() -> None:
    for name, gpio in settings.PINS.items():
        if 34 <= gpio <= 39:
            raise ValueError(f"GPIO{gpio} has no pull-up on an ESP32. Give {name} another pin in settings.py")
        asyncio.create_task(watch(name, Pin(gpio, Pin.IN, Pin.PULL_UP)))  # noqa: RUF006
    while True:
        await asyncio.sleep_ms(500)
        try:
            await connect_and_talk()
        except Exception as error:
            print("No link to the hub:", repr(error))
            gc.collect()  # This closes a socket that never connected.


asyncio.run(main())
