// The report, with the choice of its source and a what-if.
import { Loaded, agentPath, useData } from "../lib/api.js";
import { Choice } from "../lib/parts.js";
import { go } from "../lib/route.js";
import { html } from "../lib/view.js";
import { Report, SOURCES } from "../report/report.js";
import { WhatIf, whatIfQuery } from "./whatif.js";

export const useReport = (route, since) =>
  useData(agentPath(route.agent, "/report", [["source", route.source], ...whatIfQuery(route)]), 15, since);

export function SourcePicker({ route, report }) {
  const options = [...new Set([...report.sources, report.source])].map((source) => [source, SOURCES[source]]);
  const choose = (source) => go({ ...route, source });
  return html`<div class="wide tools">
    <span class="hint">Combos as measured on</span>
    <${Choice} label="Source" options=${options} value=${report.source} onChange=${choose} />
  </div>`;
}

export function Audit({ route, since }) {
  const report = useReport(route, since);
  const { data } = report;
  return html`${data?.sources.length > 0 && html`<${SourcePicker} route=${route} report=${data} />`}
    ${(data?.combos.length > 0 || whatIfQuery(route).length > 0) && html`<${WhatIf} route=${route} report=${data} />`}
    <${Loaded} from=${report} what="the report">${(found) => html`<${Report} report=${found} />`}<//>`;
}
