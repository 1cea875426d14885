import { Loaded } from "../lib/api.js";
import { html } from "../lib/view.js";
import { Maps, NoResults } from "../report/report.js";
import { Challenger, Search } from "./activity.js";
import { SourcePicker, useReport } from "./audit.js";
import { Champion } from "./champion.js";
import { LatestDecisions } from "./decisions.js";
import { History } from "./history.js";
import { FirstSession, Traffic } from "./traffic.js";

function Combos({ route, since }) {
  const show = (report) =>
    report.combos.length
      ? html`<${SourcePicker} route=${route} report=${report} /><${Maps} report=${report} withTable />`
      : html`<${NoResults} report=${report} />`;
  return html`<${Loaded} from=${useReport(route, since)} what="the combos">${show}<//>`;
}

export function Overview(page) {
  const panels = page.status.combos.length
    ? [Champion, Search, Challenger, Combos, History, Traffic, LatestDecisions]
    : [Champion, Search, Challenger, FirstSession, Combos, LatestDecisions];
  return panels.map((Panel) => html`<${Panel} key=${Panel.name} ...${page} />`);
}
