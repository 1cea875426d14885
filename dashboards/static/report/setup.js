// What the config says beyond the models' keys, and how much the advisors are used.
import { Facts, Model } from "../lib/candidate.js";
import { count, number, percent } from "../lib/format.js";
import { Card, Combo, Table } from "../lib/parts.js";
import { html } from "../lib/view.js";

const CANDIDATES = [
  { title: "Candidate", cell: ([key]) => html`<b class="name">${key}</b>` },
  { title: "What it is", cell: ([, candidate]) => html`<${Facts} candidate=${candidate} />` },
];
const ADVICE = [
  { title: "Candidate", cell: (row) => html`<${Combo} combo=${{ [row.role]: row.model }} />` },
  { title: "Advisor", cell: (row) => html`<${Model} name=${row.advisor} />` },
  { title: "Calls", numeric: true, cell: (row) => count(row.calls) },
  { title: "That consult", numeric: true, cell: (row) => percent(row.consulting / row.calls) },
  { title: "Consultations a call", numeric: true, cell: (row) => number(row.consultations / row.calls) },
  { title: "Share of its cost", numeric: true, cell: (row) => percent(row.cost_share) },
];

export const Advisors = ({ report: { advice } }) =>
  advice.length > 0 &&
  html`<${Card} wide title="Advisors" hint="How often each candidate asks, and the advisor's part of what it costs.">
    <${Table} label="Advisors" columns=${ADVICE} rows=${advice} />
  <//>`;

const Sentences = ({ title, hint, lines }) =>
  lines.length > 0 &&
  html`<${Card} title=${title} hint=${hint}>
    <ul class="findings">${lines.map((line) => html`<li>${line}</li>`)}</ul>
  <//>`;

export function Setup({ setup: { candidates, rules, budgets } }) {
  const rows = Object.entries(candidates);
  return html`${
    rules.length + budgets.length > 0 &&
    html`<div class="row wide">
      <${Sentences} title="Rules" hint="A combo that breaks one is never tried." lines=${rules} />
      <${Sentences} title="Budgets" hint="A call beyond one is refused, and its session scores 0." lines=${budgets} />
    </div>`
  }
  ${
    rows.length > 0 &&
    html`<${Card} wide title="Candidates">
      <${Table} label="Candidates" columns=${CANDIDATES} rows=${rows} first=${8} />
    <//>`
  }`;
}
