// The fields of a crawl's options, and the arguments that they give.

import { t } from "../../core/i18n.js";
import { checkbox, fieldset, selectField, textArea, textField } from "../../ui/fields.js";
import { columns } from "../../ui/layout.js";

/** @typedef {Args<"arachnide_start_crawl">} Options */

export const MOST_PAGES = 1_000_000;

const AGENTS = /** @type {const} */ (["arachnide", "googlebot", "googlebotMobile", "chrome"]);
const RENDERING = /** @type {const} */ (["auto", "always", "never"]);
const ROBOTS = /** @type {const} */ (["respect", "report", "ignore"]);

/** The browser's `url` type would refuse `example.com`, which the service takes. */
const ADDRESS = { inputmode: "url", autocapitalize: "none", spellcheck: "false" };

/** @param {string} [url] */
export function commonFields(url) {
  return [
    textField({ name: "url", label: t("start.url"), placeholder: "https://example.com/", value: url, ...ADDRESS }),
    columns(
      textField({ name: "max_pages", label: t("start.max-pages"), type: "number", min: 1, max: MOST_PAGES, value: 500 }),
      selectField({ name: "render_mode", label: t("start.render"), options: RENDERING.map((id) => [id, t(`start.render.${id}`)]) }),
    ),
    columns(
      checkbox({ name: "check_images", label: t("start.check-images"), checked: true }),
      checkbox({ name: "check_external", label: t("start.check-external") }),
      checkbox({ name: "check_resources", label: t("start.check-resources") }),
    ),
  ];
}

export function advancedFields() {
  return [
    fieldset(
      t("start.scope"),
      columns(
        textArea({ name: "include", label: t("start.include"), hint: t("start.patterns"), rows: 2, placeholder: "/blog/" }),
        textArea({ name: "exclude", label: t("start.exclude"), hint: t("start.patterns"), rows: 2, placeholder: "\\?sort=" }),
      ),
      columns(
        checkbox({ name: "stay_in_folder", label: t("start.stay-in-folder") }),
        checkbox({ name: "include_subdomains", label: t("start.subdomains") }),
      ),
    ),
    fieldset(
      t("start.list"),
      textArea({ name: "urls", label: t("start.urls"), hint: t("start.urls-hint") }),
      textField({ name: "sitemap_url", label: t("start.sitemap"), placeholder: "https://example.com/sitemap.xml", ...ADDRESS }),
      checkbox({ name: "follow_redirects", label: t("start.follow-redirects") }),
    ),
    fieldset(
      t("start.manners"),
      columns(
        selectField({ name: "user_agent", label: t("start.agent"), options: AGENTS.map((id) => [id, t(`start.agent.${id}`)]) }),
        selectField({ name: "robots", label: "robots.txt", options: ROBOTS.map((id) => [id, t(`start.robots.${id}`)]) }),
      ),
      columns(
        textField({ name: "max_depth", label: t("start.max-depth"), type: "number", min: 0, max: 50, placeholder: 20 }),
        textField({ name: "concurrency", label: t("start.concurrency"), type: "number", min: 1, max: 20, placeholder: 5 }),
        textField({ name: "requests_per_second", label: t("start.rate"), type: "number", min: 0, max: 1000, step: "any", placeholder: "∞" }),
      ),
      columns(
        textField({ name: "http_user", label: t("start.http-user"), autocapitalize: "none" }),
        textField({ name: "http_password", label: t("start.http-password"), hint: t("start.secret-hint"), placeholder: "secret:NAME" }),
      ),
    ),
  ];
}

/**
 * @param {import("../../ui/form.js").Values} values
 * @returns {Options}
 */
export function optionsOf(values) {
  return {
    url: values.optional("url"),
    max_pages: values.number("max_pages"),
    render_mode: RENDERING.find((id) => id === values.text("render_mode")),
    check_images: values.checked("check_images"),
    check_external: values.checked("check_external"),
    check_resources: values.checked("check_resources"),
    include: values.optional("include"),
    exclude: values.optional("exclude"),
    stay_in_folder: values.checked("stay_in_folder"),
    include_subdomains: values.checked("include_subdomains"),
    urls: values.optional("urls") ? [values.text("urls")] : undefined,
    sitemap_url: values.optional("sitemap_url"),
    follow_redirects: values.checked("follow_redirects"),
    user_agent: AGENTS.find((id) => id === values.text("user_agent")),
    robots: ROBOTS.find((id) => id === values.text("robots")),
    max_depth: values.number("max_depth"),
    concurrency: values.number("concurrency"),
    requests_per_second: values.number("requests_per_second"),
    http_user: values.optional("http_user"),
    http_password: values.optional("http_password"),
  };
}

/**
 * @param {HTMLElement} fields
 * @param {Partial<Result<"get_crawl_options">>} options
 */
export function showOptions(fields, options) {
  const byFlag = typeof options.render === "boolean" ? (options.render ? "always" : "never") : "auto";
  const values = new Map(Object.entries({ ...options, render_mode: options.render_mode ?? byFlag }));
  for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (fields.querySelectorAll("[name]:not([type=file])"))) {
    const value = values.get(control.name) ?? "";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else control.value = [value].flat().join("\n");
  }
}
