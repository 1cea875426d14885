// Each segment's champion and best combo, against the agent's champion.
import { count, dollars, percent, points, sameCombo } from "../lib/format.js";
import { Badge, Card, Combo, Table, measured } from "../lib/parts.js";
import { html } from "../lib/view.js";

function rowsOf({ segment, champion, own, serving, best }) {
  const isBest = sameCombo(champion, best?.combo);
  const title = own ? "Own champion" : "Follows";
  const first = { count: 0, ...serving, segment, combo: champion, title, own, isBest };
  return best && !isBest ? [first, { ...best, segment, isBest: true }] : [first];
}

const standing = ({ title, own, isBest }) =>
  html`<span class="badges">
    ${title && html`<${Badge} tone=${own ? "accent" : ""}>${title}<//>`}
    ${isBest && html`<${Badge} tone="good">Best<//>`}
  </span>`;

export function BySegment({ report }) {
  if (!report.segments.length) return null;
  const columns = [
    { title: "Segment", cell: (row) => html`<b class="name">${row.segment}</b>` },
    { title: "Combo", cell: (row) => html`<${Combo} combo=${row.combo} />` },
    { title: "Standing", cell: standing },
    measured("Score", (row) => row.score, percent),
    measured("Gain", (row) => row.gain, points),
    measured("Cost a session", (row) => row.cost_usd, dollars),
    { title: report.source === "live" ? "Sessions" : "Items", numeric: true, cell: (row) => count(row.count) },
  ];
  const hint = "Gain is in points of score, over the agent's champion in that segment, with its 95% interval.";
  return html`<${Card} wide title="By segment" hint=${hint}>
    <${Table} label="Combos by segment" columns=${columns} rows=${report.segments.flatMap(rowsOf)} first=${16} />
  <//>`;
}
