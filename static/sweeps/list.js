// The visitor's sweeps, on the page of their runs.

import { api } from "../base/api.js";
import { button, byId, h, showIf } from "../base/dom.js";
import { titleOf } from "./cells.js";
import { standing } from "./standing.js";

/** @param {(action: () => Promise<unknown>) => unknown} attempt @param {string} [query] */
export async function listSweeps(attempt, query = "?limit=10") {
  const { items, next } = await api("GET", `/sweeps${query}`);
  for (const sweep of items) {
    const name = sweep.title || sweep.fields.map(titleOf).join(" × ");
    const remove = button("Delete", () => {
      if (!confirm(`Delete the sweep “${name}”? Its link will stop working.`)) return;
      attempt(async () => {
        await api("DELETE", `/sweeps/${sweep.id}`);
        element.remove();
        showIf(byId("own-sweeps"), byId("sweeps").children.length);
      });
    });
    const element = h(
      "li",
      { class: "card" },
      h("a", { href: sweep.url }, name),
      h("span", { class: "muted" }, standing(sweep)),
      remove,
    );
    byId("sweeps").append(element);
  }
  showIf(byId("own-sweeps"), byId("sweeps").children.length);
  showIf(byId("more-sweeps"), next);
  byId("more-sweeps").onclick = () => attempt(() => listSweeps(attempt, new URL(next).search));
}
