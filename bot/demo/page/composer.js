// The box to type in, with its file, its suggestions and the lines to try.

import { el } from "./dom.js";
import { Suggestions } from "./suggestions.js";

const MOST_MIB = 32;
const CHARACTER_SHEET = /\.(gcs|gca\d)$/i;
// A paste of several commands is played line by line. Any other line break is a space.
const NEXT_LINE = /\n\s*(?=[/[]|\w+> |example$)/m;

export class Composer {
  #file = null;
  #awaitingFile = null;
  #lastSent = "";
  #pasted = false;
  #sending = Promise.resolve();

  /** `send` plays a line and gives its outcome and the `next` box, and `suggest` gets the offers for one. */
  constructor(form, who, tries, { send, suggest }) {
    const find = (selector) => form.querySelector(selector);
    this.send = send;
    this.box = Object.assign(find("textarea"), { id: `box-${who}` });
    [this.notice, this.attached, this.picker] = [".notice", ".attached", "input"].map(find);
    this.suggestions = new Suggestions(find(".suggestions"), this.box, {
      fetch: suggest,
      write: (line) => this.#write(line),
    });

    form.onsubmit = (event) => (event.preventDefault(), this.#submit());
    this.box.addEventListener("keydown", (event) => this.#key(event) && event.preventDefault());
    this.box.oninput = () => this.draft(this.box.value);
    // Discord splits a line differently if the command itself was pasted.
    this.box.onpaste = () => (this.#pasted = this.box.selectionStart === 0);
    this.box.onclick = () => this.suggestions.open();
    this.box.onblur = () => this.suggestions.close();
    find(".attach").onclick = () => this.#pick(null);
    this.picker.oncancel = () => (this.#awaitingFile = null);
    this.picker.onchange = () => this.attach(this.picker.files[0]);
    this.attached.onclick = () => (this.#hold(null), this.box.focus());
    this.#offer(find(".tries"), tries);
  }

  /** Put a line in the box, to be finished. */
  draft(line) {
    this.#write(line);
    this.warn("");
    this.box.focus();
    this.suggestions.open();
  }

  warn(text) {
    this.notice.textContent = text;
  }

  /** Lines are played in order, however fast they come. */
  play(text, file = null, pasted = false) {
    this.#sending = this.#sending
      .then(() => this.#playFirst(text.trim().split(NEXT_LINE), file, pasted))
      .catch((error) => this.warn(`That could not be sent: ${error.message}`));
  }

  /** The rest go on as whoever played the first. A mistake or a form leaves them in the box. */
  async #playFirst([line, ...rest], file, pasted) {
    const upload = file && [file.name, await base64(file)];
    const typed = { line: line.replace(/\s*\n\s*/g, " "), file: upload, pasted };
    const { mistake, finished, needsFile, form, next } = await this.send(typed);
    if (finished) {
      // Enter finishes a command's name, as in Discord. Keys pressed meanwhile are its options.
      this.draft([finished + this.box.value, ...rest].join("\n"));
      if (file) this.#hold(file);
    } else if (mistake && !this.box.value) {
      this.#write([line, ...rest].join("\n"));
      if (file) this.#hold(file);
      if (needsFile) this.#pick(this.box.value);
    } else if (!mistake && rest.length) {
      if (form) next.#write(rest.join("\n"));
      else next.play(rest.join("\n"), null, pasted);
    }
  }

  attach(file) {
    if (!file) return;
    if (file.size > MOST_MIB * 2 ** 20) return this.warn(`The demo takes files of up to ${MOST_MIB} MiB.`);
    this.#hold(file);
    this.warn("");
    this.box.focus();
    if (this.box.value === this.#awaitingFile) this.#submit();
    else if (!this.box.value.trim()) {
      this.#write(CHARACTER_SHEET.test(file.name) ? "/character import" : "/door import");
    }
    this.#awaitingFile = null;
  }

  #submit() {
    const [text, file, pasted] = [this.box.value, this.#file, this.#pasted];
    if (!text.trim()) return this.draft("");
    this.#lastSent = text;
    this.#write("");
    this.#hold(null);
    this.suggestions.close();
    this.play(text, file, pasted);
  }

  /** True if the key was taken. */
  #key({ key, shiftKey, isComposing }) {
    const list = this.suggestions;
    if (isComposing) return false;
    if (key === "Tab") return !shiftKey && list.complete();
    if (key === "Enter") list.takeSelected() || this.#submit();
    else if (key === "Escape") list.close();
    else if (key === "ArrowDown") list.showing ? list.move(1) : list.open();
    else if (key === "ArrowUp" && list.showing) list.move(-1);
    else if (key === "ArrowUp" && !this.box.value) this.#write(this.#lastSent);
    else return false;
    return true;
  }

  #write(line) {
    const { box } = this;
    if (box.value !== line) box.value = line;
    if (!line) this.#pasted = false;
    box.style.height = "";
    if (line) box.style.height = `${box.scrollHeight}px`;
  }

  #pick(forLine) {
    this.#awaitingFile = forLine;
    this.picker.value = "";
    this.picker.click();
  }

  #hold(file) {
    this.#file = file;
    Object.assign(this.attached, {
      hidden: !file,
      textContent: file?.name,
      ariaLabel: `Remove ${file?.name}`,
    });
  }

  /** The row is one stop for Tab, and the arrows move along it. */
  #offer(row, tries) {
    const chip = ({ label, line }, n) =>
      el("button", { type: "button", title: line, tabIndex: n ? -1 : 0, onclick: () => this.play(line) }, label);
    const chips = tries.map(chip);
    row.append(...chips);
    row.onkeydown = ({ key, target }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) chips.at((chips.indexOf(target) + step) % chips.length).focus();
    };
    row.addEventListener("focusin", ({ target }) => {
      for (const each of chips) each.tabIndex = each === target ? 0 : -1;
    });
  }
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
