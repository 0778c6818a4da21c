// A form, as a dialog over the pane whose person was asked.

import { el } from "./dom.js";

/** `submit` sends the answers and gives the outcome. After a mistake, the form stays open. */
export function openForm(pane, { title, inputs }, submit) {
  const notice = el("p.notice", { role: "alert" });
  const send = el("button.button.primary", {}, "Submit");
  const cancel = el("button.button.secondary", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = el(
    "form",
    {},
    el("header", {}, el("img.avatar", { src: "icon.svg", alt: "" }), el("h2", {}, title)),
    el(".inputs", {}, inputs.map(input)),
    notice,
    el("footer", {}, cancel, send),
  );
  const dialog = el("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, form);

  let sending = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (sending) return;
    const data = new FormData(form);
    sending = true;
    const answers = Object.fromEntries(inputs.map((each) => [each.name, answer(each, data)]));
    const { mistake } = await submit(answers, () => dialog.close());
    sending = false;
    notice.textContent = mistake ?? "";
  };
  pane.append(dialog);
  dialog.showModal();
  form.querySelector("input, textarea, select")?.focus();
}

function answer({ name, kind, choices }, data) {
  if (kind === "checkbox") return data.has(name);
  return choices.length ? data.getAll(name).filter(Boolean) : data.get(name);
}

function input(field) {
  const { name, kind, label, description, placeholder, required, choices, most } = field;
  if (kind === "checkbox") {
    return option({ type: "checkbox", name, checked: field.default }, label, description);
  }
  const title = [label, required && el("span.required", { ariaHidden: "true" }, " *")];
  const hint = description && el("small", {}, description);
  const labelled = (control) => el("label.input", {}, el("b", {}, title), hint, control);
  const chosen = ({ value }) => field.default.includes(value);

  if (!choices.length) {
    const properties = { name, placeholder, required, maxLength: most, value: field.default };
    return labelled(el(kind === "line" ? "input" : "textarea", { ...properties, autocomplete: "off" }));
  }
  const entry = (each) => el("option", { value: each.value, selected: chosen(each) }, each.label);
  const none = el("option", { value: "" }, placeholder || "Make a selection");
  return labelled(el("select", { name, required }, none, choices.map(entry)));
}

function option(box, label, description) {
  const words = el("span", {}, label, description && el("small", {}, description));
  return el("label.option", {}, el("input", box), words);
}
