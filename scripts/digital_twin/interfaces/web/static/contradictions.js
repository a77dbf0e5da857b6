// Two claims that disagree, and the ways to settle that.

import { claimTitle, editable, receipt, reject } from "./claims.js";
import { button, h, refresh, tell } from "./dom.js";
import { post } from "./server.js";

export const contradiction = ([one, other]) =>
  h("article.card.dispute", side(one, other), h("span.versus.muted.small", "against"), side(other, one));

function side(claim, other) {
  async function save(text) {
    await post("explain", { id: claim.id, other: other.id, text });
    tell("Settled. Both stand, each in its own circumstances.");
  }
  const keep = () => reject(other.id, { saying: "Settled. The other one is rejected." }).then(refresh);
  return h(`.claim.${claim.dimension}`, claimTitle(claim), claim.receipts.slice(0, 1).map((each) => receipt(each, refresh)),
    editable({ key: `${claim.id} against ${other.id}`, label: "When does this one hold?", save },
      (explain) => [button("Only this is true", keep), button("Both are true…", explain)]));
}
