// Discord's Markdown, as nodes. Unlike CommonMark it keeps line breaks, and has no HTML.

import { el, emit } from "./dom.js";
import { table } from "./table.js";
import { time } from "./times.js";

const wrap = (tag) => ([, inner], rules) => el(tag, {}, parse(inner, rules));
const link = (href, ...label) => el("a", { href, target: "_blank", rel: "noreferrer" }, label);

// A rule is a sticky pattern and what to make of it. The first that matches wins.
const STYLES = [
  [/\\([^0-9A-Za-z\s])/uy, ([, literal]) => literal],
  [/(`+)(.*?[^`])\1(?!`)/sy, ([, , code]) => el("code", {}, code)],
  [/\*\*((?:\\.|[^\\])+?)\*\*(?!\*)/sy, wrap("strong")],
  [/__((?:\\.|[^\\])+?)__(?!_)/sy, wrap("u")],
  [/\*(?!\s)((?:\*\*|\\.|[^\\*])+?)(?<!\s)\*(?!\*)/sy, wrap("em")],
  [/(?<!\w)_((?:\\.|[^\\_])+?)_(?!\w)/sy, wrap("em")],
  [/~~((?:\\.|[^\\])+?)~~/sy, wrap("s")],
  [/\|\|(.+?)\|\|/sy, ([, inner], rules) => el("span.spoiler", { tabIndex: 0 }, parse(inner, rules))],
  [/<t:(-?\d{1,12})(?::([tTdDfFR]))?>/y, ([, seconds, style]) => time(Number(seconds), style)],
];
const LINKS = [
  [/<(@[!&]?|#)(\d+)>/y, ([, sign, id]) => el("span.mention", {}, table.names[id] ?? `${sign[0]}unknown`)],
  [/<(\/[\w -]+):\d+>/y, ([, name]) => command(name)],
  [/\[([^\]\n]+)\]\(<?(https?:\/\/[^\s)>]+)>?\)/y, ([, label, url]) => link(url, parse(label, STYLES))],
  [/https?:\/\/[^\s<]+[^\s<.,:;"')\]]/y, ([url]) => link(url, url)],
];
const INLINE = [...STYLES, ...LINKS];
const BLOCKS = [
  [/```(?:[\w+-]+\n)?\n*(.+?)\n*```\n?/sy, ([, code]) => el("pre", {}, code)],
  [/^-# +(.+)\n?/my, ([, line]) => el("small", {}, parse(line, INLINE))],
  [/^>>> ([^]+)/my, ([, rest]) => quote(rest)],
  [/(?:^> .*\n?)+/my, ([lines]) => quote(lines.replace(/^> /gm, ""))],
  [/(?:^ *[-*] +.+\n?)+/my, ([lines]) => el("ul", {}, items(lines))],
  [/(?:^ *\d+\. +.+\n?)+/my, ([lines]) => el("ol", { start: parseInt(lines) }, items(lines))],
];
const HEADING = [
  /^(#{1,3}) +(.+)\n*/my,
  ([, marks, line]) => el(`.heading.h${marks.length}`, {}, parse(line, INLINE)),
];

// Discord draws less in some parts of an embed than in others, and leaves the rest raw.
const RULES = { title: STYLES, field: [...BLOCKS, ...INLINE], body: [HEADING, ...BLOCKS, ...INLINE] };

export function markdown(source, part = "body") {
  return parse(source.trim(), RULES[part]);
}

function parse(source, rules) {
  const nodes = [];
  for (let at = 0; at < source.length; ) {
    const [node, length] = next(source, at, rules);
    if (typeof node === "string" && typeof nodes.at(-1) === "string") nodes.push(nodes.pop() + node);
    else nodes.push(node);
    at += length;
  }
  return nodes;
}

function next(source, at, rules) {
  for (const [pattern, make] of rules) {
    pattern.lastIndex = at;
    const found = pattern.exec(source);
    if (found) return [make(found, rules), found[0].length];
  }
  return [source[at], 1];
}

function quote(lines) {
  return el("blockquote", {}, markdown(lines, "field"));
}

function items(lines) {
  const item = (line) => el("li", {}, parse(line.replace(/^ *\S+ +/, ""), INLINE));
  return lines.trimEnd().split("\n").map(item);
}

/** As in Discord, a tap puts the command in the box, and fills no options. */
function command(name) {
  const onclick = ({ target }) => emit(target, "draft", `${name} `);
  return el("button.mention", { type: "button", onclick }, name);
}
