// What the audit found: its sentences, the combos that matter, and the roles that go uncalled.
import { dollars, number, percent, range, sameCombo } from "../lib/format.js";
import { Card, Combo, Copyable, Prose, Table } from "../lib/parts.js";
import { html } from "../lib/view.js";
import { resultOf } from "./combos.js";

export const Findings = ({ report }) =>
  html`<${Card} wide title="Findings">
    <ul class="findings">${report.summary.map((text) => html`<li><${Prose} text=${text} /></li>`)}</ul>
  <//>`;

function Pick({ title, result, children }) {
  if (!result) return null;
  const monthly = result.monthly_usd !== null && `, ${dollars(result.monthly_usd)} a month`;
  return html`<${Card} title=${title}>
    <p>
      <span class="figure">${percent(result.score.mean)}</span> at ${dollars(result.cost_usd.mean)} a session${monthly}
    </p>
    <${Combo} combo=${result.combo} />
    <p class="hint">${children}</p>
  <//>`;
}

function tieNote({ times_cheaper: times, gap }) {
  const worst = gap.high === null ? "" : `, and at most ${(gap.high * 100).toFixed(1)} points behind it`;
  const price =
    times === null ? "Cheaper than the best" : `${number(Number(times.toPrecision(2)))}× cheaper than the best`;
  return `${price}${worst}.`;
}

export function Picks({ report }) {
  const [best, tie, weight] = [resultOf(report, report.best), report.cheapest_tied, report.what_if.cost_weight];
  const interval = range(best?.score, percent);
  return html`<div class="row wide">
    <${Pick} title="Best score" result=${best}>
      ${interval && `95% interval: ${interval}. `}${!tie && "Nothing cheaper is shown to be tied with it."}
    <//>
    ${
      tie &&
      html`<${Pick} title="Cheapest tied with the best" result=${resultOf(report, tie.combo)}>${tieNote(tie)}<//>`
    }
    <${Pick} title="The objective's choice" result=${resultOf(report, report.winner)}>
      ${weight !== null && `At a cost weight of ${number(weight)}. `}
      ${sameCombo(report.winner, report.champion) && "It is the champion."}
    <//>
  </div>`;
}

export function Skips({ report }) {
  if (!report.skipped.length) return null;
  const columns = [
    { title: "With", cell: (skip) => html`<${Combo} combo=${{ [skip.role]: skip.model }} />` },
    { title: "Not called", cell: (skip) => skip.skipped },
    { title: "Of its sessions", numeric: true, cell: (skip) => percent(skip.share) },
    { title: "Score", numeric: true, cell: (skip) => percent(skip.score) },
  ];
  const suggested = new Map(report.skipped.filter((skip) => skip.suggestion).map((skip) => [skip.suggestion, skip]));
  return html`<${Card} wide title="Skipped roles" hint="Under these models, another role is rarely or never called.">
    <${Table} label="Skipped roles" columns=${columns} rows=${report.skipped} first=${10} />
    ${[...suggested.values()].map(
      ({ model, suggestion }) =>
        html`<p>A variant of <b>${model}</b> that is told to delegate shows whether the prompt is at fault:</p>
          <${Copyable} label="the variant of ${model}" text=${suggestion.trimEnd()} />`,
    )}
  <//>`;
}
