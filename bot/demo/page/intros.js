// What a newcomer reads at the top of each place.

import { el, emit } from "./dom.js";

export function intro(who, name, place, firstLine) {
  const art = place === "dungeon" && el("img", { src: who === "gm" ? "screen.svg" : "door.svg", alt: "" });
  const said = (title, ...words) => el(".intro", {}, art, el("h3", {}, title), words);
  const p = (...words) => el("p", {}, words);
  if (place === "dm") {
    return said(
      "DMs with Crowbar",
      p("A DM is a table of its own, for trying things in private."),
      who === "gm" && p("To be sent the hidden rolls from #dungeon here:"),
      who === "gm" && line("GM> /gm settings delivery:dm"),
    );
  }
  if (place === "gm-only") {
    return said(
      "The GM’s own channel",
      p("Players cannot see it, and a command typed here is at a table of its own."),
      p("To be sent the hidden rolls from #dungeon here:"),
      line("GM> /gm settings delivery:channel channel: #gm-only"),
    );
  }
  if (who === "gm") {
    return said(
      "Behind the screen",
      p("Put a door before the party. Only you will know how strong it is."),
      p("Your private panel then shows each hidden roll as the players make it."),
      line(firstLine),
    );
  }
  return said(
    "The party meets a door",
    p(`You are ${name}, on a simulated Discord, and the door is locked.`),
    p("Type this and press Enter, or tap it:"),
    line(firstLine),
  );
}

function line(text) {
  const onclick = ({ target }) => emit(target, "try", text);
  return el("button.line", { onclick }, text.replace(/^GM> /, ""));
}
