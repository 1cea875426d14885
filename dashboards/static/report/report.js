// The audit's panels in order, for the dashboard and for the report file alike.
import { count, dollars, number } from "../lib/format.js";
import { Card, Empty, Notice, Prose } from "../lib/parts.js";
import { html } from "../lib/view.js";
import { Bands } from "./bands.js";
import { Combos } from "./combos.js";
import { Findings, Picks, Skips } from "./findings.js";
import { Frontier } from "./frontier.js";
import { HeatMap, isLarge } from "./heatmap.js";
import { Roles } from "./roles.js";
import { BySegment } from "./segments.js";
import { Advisors, Setup } from "./setup.js";

export const SOURCES = { table: "Result table", eval: "Eval set", live: "Live traffic" };

export const NoResults = ({ report }) =>
  html`<${Card} wide title="Combos">
    <${Empty} title="No combo has been scored yet"><${Prose} text=${report.summary.join(" ")} /><//>
  <//>`;

export const Maps = ({ report, withTable }) =>
  html`<${Frontier} report=${report} wide=${isLarge(report)} withTable=${withTable} />
    <${HeatMap} report=${report} wide=${isLarge(report)} />`;

function Assumed({ prices, cost_weight: weight, monthly_sessions: volume }) {
  const assumed = [
    ...Object.entries(prices).map(([model, price]) => `${model} at ${dollars(price[0])} in, ${dollars(price[1])} out`),
    weight !== null && `a cost weight of ${number(weight)}`,
    volume !== null && `${count(volume)} sessions a month`,
  ].filter(Boolean);
  return (
    assumed.length > 0 &&
    html`<${Notice} tone="info" title="These figures are a what-if">With ${assumed.join("; ")}.<//>`
  );
}

export function Report({ report }) {
  if (!report.combos.length) return html`<${NoResults} report=${report} />`;
  const panels = [Picks, Findings, BySegment, Maps, Roles, Skips, Advisors, Bands, Combos];
  return html`<${Assumed} ...${report.what_if} />${panels.map((Panel) => html`<${Panel} report=${report} />`)}
    <${Setup} setup=${report.setup} />`;
}
