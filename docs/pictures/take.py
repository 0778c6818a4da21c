"""Take the README's pictures from the demo's page. Needs the dev extra, and Chromium.

python docs/pictures/take.py
"""

import asyncio
import shutil
from pathlib import Path
from random import Random

from playwright.async_api import async_playwright

from bot.demo.driver import TABLE, new_driver
from bot.demo.server import serve

SEED = 2
SCENE = [
    "Alice> /character set name:Wren st:10 dx:14 iq:12 per:14 skills:Lockpicking 13, Traps 14",
    "Bob> /character set name:Brock st:18 dx:12 iq:10 fp:12 skill:+1 crowbar",
    "GM> /door show heavy lock sound:Dice and low voices",
    "GM> /gm panel",
    "Bob> [Listen]",
    "Bob> [Open it]",
    "Bob> [Force it]",
    "Bob> [Try again]",
]
PICTURES = {"alice": ("player.png", ".message"), "gm": ("gm.png", ".message.private")}
"""Each person's file, and the kind of message whose newest it shows."""

# One card is left, with no spare height, under a header that says it is not Discord.
CROP = """(pane, kind) => {
    const kept = [...pane.querySelectorAll(`.feed:not([hidden]) ${kind}`)].at(-1);
    for (const each of pane.querySelectorAll(".message, .intro, .composer")) {
        if (each !== kept) each.remove();
    }
    pane.querySelector(".places").replaceChildren("Simulated Discord");
    Object.assign(pane.querySelector(".places").style, {fontSize: "13px", color: "var(--muted)"});
    Object.assign(pane.style, {alignSelf: "start", borderRadius: 0});
    pane.classList.add("active");
}"""


async def take(folder):
    async with new_driver(Random(SEED)) as driver, serve(driver) as address:
        for step in SCENE:
            await driver.type(driver.viewers(driver.table.gm)[TABLE], step)
        async with async_playwright() as playwright:
            chromium = shutil.which("chromium") or shutil.which("chromium-browser")
            browser = await playwright.chromium.launch(executable_path=chromium)
            page = await browser.new_page(
                viewport={"width": 1480, "height": 3000}, device_scale_factor=1.5, locale="en-GB"
            )
            await page.goto(address, wait_until="networkidle")
            for who, (name, kind) in PICTURES.items():
                await page.locator(f"#{who}").evaluate(CROP, kind)
                await page.locator(f"#{who}").screenshot(path=folder / name)


if __name__ == "__main__":
    asyncio.run(take(Path(__file__).parent))
