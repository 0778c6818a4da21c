/** Make an element from "tag.class". Strings become text nodes: nothing here ever parses HTML. */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = Object.assign(document.createElement(tag || "div"), properties);
  if (classes.length) node.classList.add(...classes);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** Show a count of unread messages on a button, or take it away. */
export function badge(button, count) {
  button.querySelector(".badge")?.remove();
  if (count) button.append(el("span.badge", { title: `${count} unread` }, String(count)));
}

export function avatar(who) {
  return el(`span.avatar.${who.toLowerCase()}`, { ariaHidden: "true" }, who[0]);
}

/** Ask the pane that holds `node` to do something. */
export function emit(node, type, detail) {
  node.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
}
