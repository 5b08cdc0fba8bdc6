// The parts that screens are laid out with.

import { h } from "../core/dom.js";
import { UNKNOWN } from "../core/format.js";
import { t } from "../core/i18n.js";
import { button } from "./button.js";
import { toast } from "./feedback.js";
import { icon } from "./icons.js";

/**
 * @import { Child } from "../core/dom.js"
 * @import { Tone } from "./feedback.js"
 */

/**
 * Every screen starts with one; its title is the screen's only h1.
 * @param {{ title: string, text?: Child, badge?: Child, actions?: Child, back?: { label: string, href: string } }} options
 */
export function pageHeader({ title, text, badge, actions, back }) {
  return h(
    "div",
    { class: "page-header" },
    back && backLink(back.label, back.href),
    h("div", { class: "titles" }, h("div", { class: "row" }, h("h1", {}, title), badge), text && h("p", {}, text)),
    actions && h("div", { class: "row" }, actions),
  );
}

/**
 * @param {string} label
 * @param {string} href
 */
export function backLink(label, href) {
  return h("a", { class: "back", href }, icon("chevron-left"), label);
}

/**
 * @param {{ title?: string, text?: Child, actions?: Child, flush?: boolean }} options
 *   `flush` drops the padding, for a table or a list that runs from edge to edge.
 * @param {Child[]} children
 */
export function card({ title, text, actions, flush }, ...children) {
  const titles = h("div", { class: "titles" }, h("h2", {}, title), text && h("p", {}, text));
  return h(
    "section",
    { class: "card" },
    title && h("div", { class: "card-header" }, titles, actions && h("div", { class: "row" }, actions)),
    h("div", { class: flush ? "card-body flush" : "card-body" }, ...children),
  );
}

/**
 * Side by side, as far as there is room.
 * @param {Child[]} children
 */
export function columns(...children) {
  return h("div", { class: "columns" }, children);
}

/** @param {({ label: string, value: Child, note?: Child, tone?: Tone, href?: string } | false | null | undefined)[]} tiles */
export function stats(tiles) {
  const drawn = tiles.map((tile) => {
    if (!tile) return null;
    const { label, value, note, tone, href } = tile;
    const parts = [h("span", {}, label), h("strong", { class: tone }, value), note && h("small", {}, note)];
    return h(href ? "a" : "div", { class: "stat", href }, parts);
  });
  return h("div", { class: "stats" }, drawn);
}

/**
 * @param {Child} label
 * @param {Tone} [tone]
 */
export function badge(label, tone = "neutral") {
  return h("span", { class: `badge ${tone}` }, label);
}

/**
 * Tabs are links, so each has an address.
 * @param {string} label What they choose between, for screen readers.
 * @param {{ label: string, href: string, current: boolean, count?: string }[]} items
 */
export function tabs(label, items) {
  const links = items.map((item) =>
    h("a", { href: item.href, "aria-current": item.current && "page" }, item.label, item.count && badge(item.count)),
  );
  const bar = h("nav", { class: "tabs", "aria-label": label }, links);
  // On a phone the bar scrolls sideways. Its size is known once it is shown.
  new ResizeObserver((_, observer) => {
    if (!bar.isConnected) return;
    const current = links.find((link) => link.ariaCurrent);
    if (current) bar.scrollLeft = current.offsetLeft - (bar.clientWidth - current.clientWidth) / 2;
    observer.disconnect();
  }).observe(bar);
  return bar;
}

/**
 * Names and values. A row that is `false` is left out, and an empty value shows as a dash.
 * @param {([string, Child] | false | null | undefined)[]} rows
 */
export function facts(rows) {
  const shown = (/** @type {Child} */ value) => (value || value === 0 ? value : UNKNOWN);
  return h("dl", { class: "facts" }, rows.map((row) => row && h("div", {}, h("dt", {}, row[0]), h("dd", {}, shown(row[1])))));
}

/**
 * @param {string} summary
 * @param {Child[]} children
 */
export function disclosure(summary, ...children) {
  const body = h("div", { class: "stack" }, ...children);
  return h("details", { class: "disclosure" }, h("summary", {}, icon("chevron-right"), summary), body);
}

/**
 * A token, a link or a snippet of several lines, with a button that copies it.
 * @param {string} value
 * @param {string} [label]
 */
export function copyField(value, label) {
  const text = h("code", {}, value);
  async function copy() {
    getSelection()?.selectAllChildren(text);
    // Browsers offer the clipboard over HTTPS and on localhost only.
    if (!isSecureContext) return toast(t("common.copy-by-hand"));
    await navigator.clipboard.writeText(value);
    toast(t("common.copied"));
  }
  const copier = button(t("common.copy"), { icon: "copy", iconOnly: true, kind: "ghost", small: true, onclick: copy });
  return h(
    "div",
    { class: "field", role: label && "group", "aria-label": label },
    label && h("span", { class: "label" }, label),
    h("div", { class: "copy-field" }, text, copier),
  );
}
