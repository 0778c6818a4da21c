// One person's Discord: their channels, their messages and their box.

import { Composer } from "./composer.js";
import { avatar, badge, el } from "./dom.js";
import { Feed } from "./feed.js";
import { openForm } from "./form.js";
import { intro } from "./intros.js";
import { ask, table } from "./table.js";

const PLACES = { dungeon: "# dungeon", "gm-only": "# gm-only", dm: "DMs" };

export class Pane {
  #feeds = new Map();
  #tabs = new Map();
  #onScreen = null;
  #pressing = false;

  /** `go` brings a person's pane on screen, at one of their places, and returns it. */
  constructor(who, name, go) {
    Object.assign(this, { who, go, place: "dungeon" });
    const { places, tries } = table.people[who];
    const node = (this.node = document.querySelector("#pane").content.firstElementChild.cloneNode(true));
    const title = who === "gm" ? "What the GM sees" : `What ${name} sees`;
    Object.assign(node, { id: who, ariaLabel: title });
    node.querySelector("h2").append(avatar(name), el("span", {}, title));
    for (const place of Object.keys(places)) {
      this.#tabs.set(place, el("button", { onclick: () => go(who, place) }, PLACES[place]));
      const feed = new Feed(PLACES[place], intro(who, name, place, tries[0].line), { privateFirst: who === "gm" });
      this.#feeds.set(place, feed);
    }
    node.querySelector(".places").append(...this.#tabs.values());
    node.querySelector(".feeds").append(...[...this.#feeds.values()].map((feed) => feed.node));

    // The GM is seated only at the table, so the GM's lines are played there from anywhere.
    const chips = tries.map(({ label, line }) => ({ label, line: who === "gm" ? `GM> ${line}` : line }));
    this.composer = new Composer(node.querySelector(".composer"), who, chips, {
      send: async (typed) => this.#follow(await this.#ask("type", typed)),
      suggest: async (line) => (await this.#ask("suggest", { line })).suggestions ?? [],
    });
    this.composer.box.ariaLabel = `Type as ${name}`;
    this.composer.box.placeholder = `Type a /command as ${name}`;
    node.addEventListener("press", ({ detail }) => this.#press(detail));
    node.addEventListener("draft", ({ detail }) => this.composer.draft(detail));
    node.addEventListener("try", ({ detail }) => this.composer.play(detail));
    node.ondragover = (event) => event.preventDefault();
    node.ondrop = (event) => {
      const [file] = event.dataTransfer.files;
      if (file) event.preventDefault();
      this.composer.attach(file);
    };
    this.update({ alreadyRead: true });
  }

  get unread() {
    return [...this.#feeds.values()].reduce((sum, feed) => sum + feed.unread, 0);
  }

  update({ alreadyRead = false } = {}) {
    for (const [place, feed] of this.#feeds) {
      feed.update(table.people[this.who].places[place], { alreadyRead, ownAction: table.lastActor === this.who });
    }
  }

  show(shown) {
    this.node.hidden = !shown;
    const before = this.#onScreen;
    this.#onScreen = shown ? this.#feeds.get(this.place) : null;
    for (const feed of this.#feeds.values()) feed.node.hidden = feed !== this.#onScreen;
    this.#onScreen?.read({ returning: before !== this.#onScreen });
    for (const [place, tab] of this.#tabs) {
      tab.ariaCurrent = String(place === this.place);
      badge(tab, this.#feeds.get(place).unread);
    }
  }

  #ask(path, body) {
    return ask(path, { who: this.who, place: this.place, ...body });
  }

  async #press(pressed) {
    if (this.#pressing) return;
    this.#pressing = true;
    const outcome = await this.#ask("press", pressed);
    this.#pressing = false;
    this.#follow(outcome, { focus: true });
  }

  /** Go to wherever the reply landed, which for `example` or `GM> …` is someone else's pane. */
  #follow(outcome, { focus = false } = {}) {
    const { who, place, reply, form, mistake, warning, finished } = outcome;
    this.composer.warn(mistake ?? "");
    if (mistake || finished) return outcome;
    const typing = document.activeElement.matches(".box textarea");
    const pane = this.go(who, place);
    pane.composer.warn(warning);
    if (typing) pane.composer.box.focus();
    if (form) pane.#fillIn(form, focus);
    else if (focus && !typing) pane.#feeds.get(place).focus(reply);
    return { ...outcome, next: pane.composer };
  }

  #fillIn(form, focus) {
    openForm(this.node, form, async (answers, close) => {
      const outcome = await this.#ask("submit", { form: form.id, answers });
      if (outcome.mistake) return outcome;
      close();
      return this.#follow(outcome, { focus });
    });
  }
}
