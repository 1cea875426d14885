// The entry point of the one-file report.
import { Known } from "./lib/candidate.js";
import { plural } from "./lib/format.js";
import { html, render } from "./lib/view.js";
import { Report, SOURCES } from "./report/report.js";

const report = JSON.parse(document.getElementById("report").textContent);
const facts = [SOURCES[report.source], plural(report.roles.length, "role"), plural(report.combos.length, "combo")];
if (report.segment) facts.unshift(`Segment ${report.segment}`);

render(
  html`<header class="top"><div><span class="brand">rolecast</span><span class="hint">Role audit</span></div></header>
    <main>
      <div class="heading"><div><h1>${report.name}</h1><p class="hint">${facts.join(" · ")}</p></div></div>
      <div class="grid"><${Known.Provider} value=${report.setup.candidates}><${Report} report=${report} /><//></div>
    </main>`,
  document.getElementById("page"),
);
