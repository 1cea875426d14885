// Where the winner changes with cost_weight.
import { dollars, number, percent } from "../lib/format.js";
import { Badge, Card, Combo, Table } from "../lib/parts.js";
import { html } from "../lib/view.js";
import { resultOf } from "./combos.js";

function span({ from_weight: from, to_weight: to }) {
  if (to === null) return from ? `${number(from)} and up` : "Any";
  return `${number(from)} to ${number(to)}`;
}

export function Bands({ report }) {
  if (!report.bands.length) return null;
  const weight = report.what_if.cost_weight;
  const holds = (band) => weight !== null && weight >= band.from_weight && weight < (band.to_weight ?? Infinity);
  const result = (band) => resultOf(report, band.combo);
  const columns = [
    {
      title: "Cost weight",
      cell: (band) =>
        html`<b class="nowrap">${span(band)}</b> ${holds(band) && html`<${Badge} tone="accent">Yours<//>`}`,
    },
    { title: "Winner", cell: (band) => html`<${Combo} combo=${band.combo} />` },
    { title: "Score", numeric: true, cell: (band) => percent(result(band)?.score.mean) },
    { title: "Cost a session", numeric: true, cell: (band) => dollars(result(band)?.cost_usd.mean) },
  ];
  if (report.what_if.monthly_sessions !== null)
    columns.push({ title: "A month", numeric: true, cell: (band) => dollars(result(band)?.monthly_usd) });
  const hint = html`At a <code>cost_weight</code> of 1, you give up one point of score to save a cent a session.`;
  return html`<${Card} wide title="Where the winner changes" hint=${hint}>
    <${Table} label="Winners by cost weight" columns=${columns} rows=${report.bands} />
  <//>`;
}
