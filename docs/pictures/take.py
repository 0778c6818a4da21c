"""Take the README's pictures from `crowbar demo --web`. Needs the dev extra, and Chromium.

python docs/pictures/take.py
"""

import asyncio
import re
import shutil
import sysconfig
from pathlib import Path

from playwright.async_api import async_playwright

SCENE = """\
as gm
/door add name:The Crypt lock:heavy note:Ghouls wait inside
/door show The Crypt
as alice
/force st:20 skill:+1 crowbar
as gm
gm view
"""
STAMP = """(list, words) => {
    const stamp = document.getElementById("stamp") ?? document.createElement("p");
    Object.assign(stamp, {id: "stamp", textContent: words});
    Object.assign(stamp.style, {margin: 0, padding: "10px", textAlign: "center", opacity: 0.7});
    list.prepend(stamp);
}"""


async def take(scene: str, pictures: dict[str, Path], width: int = 560, seed: int = 5) -> None:
    """Play `scene`, then picture the channel as each viewer sees it."""
    crowbar = Path(sysconfig.get_path("scripts")) / "crowbar"
    pipe = asyncio.subprocess.PIPE
    demo = await asyncio.create_subprocess_exec(
        crowbar, "demo", "--web", f"--seed={seed}", stdin=pipe, stdout=pipe, limit=2**24
    )
    try:
        demo.stdin.write(f"{scene}\nthe end\n".encode())
        screen = await demo.stdout.readuntil(b"the end")
        (url,) = re.findall(r"http://127\.0\.0\.1:\S+", screen.decode())
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = await browser.new_page(viewport={"width": width, "height": 12_000})
            await page.goto(url)
            for viewer, path in pictures.items():
                await page.locator("#viewer-picker").select_option(label=viewer, force=True)
                await page.wait_for_timeout(2000)  # The page gives no sign of having redrawn.
                messages = page.locator("#channel-message-list")
                await messages.evaluate(STAMP, f"Simulated Discord, as {viewer} sees it")
                await messages.screenshot(path=path)
    finally:
        await demo.communicate(b"quit\n")


if __name__ == "__main__":
    here = Path(__file__).parent
    asyncio.run(take(SCENE, {"Alice": here / "player.png", "GM": here / "gm.png"}))
