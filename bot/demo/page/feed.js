// The messages that one person can see in one place.

import { el } from "./dom.js";
import { message } from "./message.js";

const MARGIN = 8;

export class Feed {
  #drawn = new Map();
  #unread = new Set();
  #height = 0;

  constructor(label, intro) {
    this.node = el(".feed", { role: "log", ariaLabel: label, tabIndex: 0 }, intro);
    // When the box grows or a phone's keyboard rises, the foot of the feed stays in view.
    new ResizeObserver(() => {
      if (this.#height && this.node.clientHeight < this.#height) {
        this.node.scrollTop += this.#height - this.node.clientHeight;
      }
      this.#height = this.node.clientHeight;
    }).observe(this.node);
  }

  get unread() {
    return this.#unread.size;
  }

  /** Redraw only what has changed, so that focus and selections survive. */
  update(messages, { alreadyRead }) {
    const drawn = new Map();
    for (const sent of messages) {
      const [old, look] = [this.#drawn.get(sent.id), JSON.stringify(sent)];
      const node = old?.look === look ? old.node : message(sent);
      if (!old) this.node.append(node);
      else if (node !== old.node) old.node.replaceWith(node);
      if (node !== old?.node && !alreadyRead) this.#unread.add(sent.id);
      drawn.set(sent.id, { node, look });
    }
    for (const [id, { node }] of this.#drawn) {
      if (drawn.has(id)) continue;
      node.remove();
      this.#unread.delete(id);
    }
    this.#drawn = drawn;
  }

  /** Call while it is on screen. What is new comes into view: its top, if not all of it fits. */
  read({ returning }) {
    const fresh = [...this.#unread].map((id) => this.#drawn.get(id).node);
    this.#unread.clear();
    const shown = returning ? [this.node.lastElementChild] : fresh;
    if (!shown.length) return;
    this.#height = this.node.clientHeight;
    const [first, last] = [shown[0], shown.at(-1)];
    const bottom = last.offsetTop + last.offsetHeight + MARGIN - this.node.clientHeight;
    // Of several cards too tall to show together, the last is the result.
    const top = (first.offsetTop < bottom ? last : first).offsetTop;
    this.node.scrollTop = Math.min(top, Math.max(bottom, returning ? 0 : this.node.scrollTop));
  }

  focus(id) {
    (this.#drawn.get(id)?.node ?? this.node).focus({ preventScroll: true });
  }
}
