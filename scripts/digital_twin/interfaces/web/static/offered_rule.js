// What the owner needs to know of a rule before approving it: where it holds, and which rules it may contradict.

import { h, link } from "./dom.js";
import { stored } from "./parts.js";

export const ruleTerms = ({ holds, conflicts }) => [
  holds && h("p", "It would hold ", h("strong", stored(holds)), "."),
  conflicts.length && h(".verdict.bad", h("strong", "It may conflict with these rules. Open one to reject it."),
    h("ul", conflicts.map(({ id, text }) => h("li", link("observation", { id }, stored(text)))))),
];
