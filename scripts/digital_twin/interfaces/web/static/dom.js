// The only way in which the page makes elements. Strings become text nodes, so stored text is never parsed as markup.

import { runnable } from "./commands.js";

export function h(name, ...content) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElement(tag || "div"), classes, content);
}

export function svg(name, ...content) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, content);
}

// Content is nodes, strings, lists of them, and plain objects of attributes and listeners. What is falsy is left out.
function fill(element, classes, content) {
  if (classes.length) element.classList.add(...classes);
  for (const part of content.flat(Infinity).filter(Boolean)) {
    if (part.constructor !== Object) {
      element.append(part);
      continue;
    }
    for (const [key, value] of Object.entries(part)) {
      if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
      else if (key === "style") Object.assign(element.style, value);
      else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
    }
  }
  return element;
}

export const put = (element, ...content) => element.replaceChildren(...h("", content).childNodes);

export function address(view, query = {}) {
  const given = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${view}${given && "?"}${given}`;
}

export const link = (view, query, ...content) => h("a", { href: address(view, query) }, content);

export const go = (view, query) => (location.hash = address(view, query));

export const refresh = () => window.dispatchEvent(new Event("refresh"));

// Leaves what is gone for the list that led to it, at the same place. `view` is for a tab that has shown no list.
export const back = (view) => window.dispatchEvent(new CustomEvent("back", { detail: view }));

let noticeTimer;

export function tell(text, { failed = false, undo } = {}) {
  const notice = document.getElementById("notice");
  const takeBack = () => {
    put(notice);
    return undo();
  };
  put(notice, h(failed ? "p.failed" : "p", prose(text), undo && button("Undo", takeBack)));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => put(notice), failed || undo ? 12000 : 5000);
}

// A listener that runs once at a time, and shows why it failed.
export function attempt(work) {
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    // The second half of a double click would land on whatever came next: another question, or another approval.
    if (control.hasAttribute("aria-busy") || event.detail > 1) return;
    control.setAttribute("aria-busy", "true");
    try {
      await work(event);
    } catch (error) {
      tell(error.message, { failed: true });
    } finally {
      control.removeAttribute("aria-busy");
    }
  };
}

export const button = (label, work, look = "plain") =>
  h(`button.${look}`, { type: "button", onclick: attempt(work) }, label);

export const form = (work, ...content) =>
  h("form", { onsubmit: attempt((event) => work(Object.fromEntries(new FormData(event.target)))) }, content);

// The twin's own sentences, in which `this` is something to type. A `twin` command is written out so that it runs.
export const prose = (text) => text.split("`").map((part, place) => (place % 2 ? h("code", runnable(part)) : part));
