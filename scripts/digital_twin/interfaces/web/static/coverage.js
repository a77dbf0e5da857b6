// How much evidence there is for each dimension and facet.

import { address, h, link, svg } from "./dom.js";
import { counted, meter, percent, stored, title } from "./parts.js";

const [INNER, OUTER, LABELS] = [74, 214, 232];
const STAGES = {
  broad: "Getting acquainted: talk about anything.",
  weakest_dimensions: "Taking shape: fill in the thinnest dimensions.",
  specific_gaps: "Well rounded: particular gaps are left.",
  calibration: "Ready to be tested: calibrate it.",
  impersonation: "There is enough evidence to let it speak as you.",
};

export const flowerCard = (twin) =>
  h("section.card.portrait", flower(twin), h("p.stage", STAGES[twin.strategy]),
    h("p.muted.small", "A petal is one facet. Readiness says how much evidence there is, not how accurate the twin is."));

const at = (radius, angle) => [radius * Math.sin(angle), -radius * Math.cos(angle)];

function petal(from, to, radius) {
  return `M${at(INNER, from)} L${at(radius, from)} A${radius} ${radius} 0 0 1 ${at(radius, to)}` +
    ` L${at(INNER, to)} A${INNER} ${INNER} 0 0 0 ${at(INNER, from)}Z`;
}

// The petals are a shortcut for the pointer. The cards below hold the same figures and links for everyone.
function flower({ dimensions, readiness }) {
  const gap = 0.7;
  const step = (2 * Math.PI) / dimensions.reduce((sum, each) => sum + each.facets.length + gap, 0);
  let angle = (gap * step) / 2;
  const groups = dimensions.map(({ name, facets }) => {
    const [x, y] = at(LABELS, angle + (facets.length * step) / 2);
    const petals = facets.map((facet) => {
      const [from, to] = [angle + step * 0.11, angle + step * 0.89];
      angle += step;
      return svg("a", { href: address("observations", { part: facet.name }), tabindex: -1 },
        svg("title", `${title(facet.name)}: ${percent(facet.score)}, ${counted(facet.observations, "observation")}`),
        svg("path.track", { d: petal(from, to, OUTER) }),
        facet.score && svg("path.petal", { d: petal(from, to, INNER + (OUTER - INNER) * facet.score) }));
    });
    angle += gap * step;
    const anchor = Math.abs(x) < 60 ? "middle" : x > 0 ? "start" : "end";
    return svg(`g.${name}`, petals, svg("text.label", { x, y: y + 5, "text-anchor": anchor }, title(name)));
  });
  return svg("svg", { viewBox: "-335 -255 670 510", role: "img", "aria-label": `Readiness ${percent(readiness)}` },
    groups, svg("text.figure", { y: 8 }, percent(readiness)), svg("text.caption", { y: 32 }, "readiness"));
}

export const dimensionCard = ({ name, score, best, facets }) =>
  h(`section.card.dimension.${name}`,
    h(".row.apart", h("h2", link("observations", { part: name }, title(name))), h("strong", percent(score))),
    h("p.best.muted.small", best ? stored(best) : "Nothing yet."),
    h("ul.facets", facets.map((facet) =>
      h("li", link("observations", { part: facet.name }, title(facet.name)), meter(facet.score),
        h("span.muted", percent(facet.score))))));
