// Sessions, filtered and paged.
import { Loaded, agentPath, useData } from "../lib/api.js";
import { budgetName, count, dollars, moment, percent, seconds, words } from "../lib/format.js";
import { Badge, Card, Combo, Empty, Field, Table } from "../lib/parts.js";
import { go, link, submitting, useDraft } from "../lib/route.js";
import { html, useState } from "../lib/view.js";
import { Dataset } from "./dataset.js";
import { Session } from "./session.js";
import { FirstSession } from "./traffic.js";

const PAGE = 25;
const FILTERS = ["search", "reason", "model", "segment", "min_score", "max_score", "errors", "judged", "breached"];
const REASONS = ["champion", "explore", "canary", "eval", "fallback", "repinned"];

const filtersOf = (route) => Object.fromEntries(FILTERS.map((name) => [name, route[name]]));
// Scores are typed as they are shown, in percent.
const asked = ([name, value]) => [name, value && name.endsWith("_score") ? String(+(value / 100).toFixed(10)) : value];

function Filters({ route, models, segments, hasBudgets }) {
  const { draft, set, bind, reset } = useDraft(filtersOf(route));
  const show = (filters) => go({ agent: route.agent, view: route.view, ...filters });
  function clear() {
    reset();
    show({});
  }
  const select = (name, values) =>
    html`<select ...${bind(name)}>
      <option value="">Any</option>
      ${values.map((value) => html`<option value=${value}>${value}</option>`)}
    </select>`;
  const check = (name, label) =>
    html`<label class="check">
      <input type="checkbox" checked=${Boolean(draft[name])}
        onChange=${() => set({ [name]: draft[name] ? "" : "true" })} />
      ${label}
    </label>`;
  const score = { type: "number", min: 0, max: 100, step: "any" };
  return html`<form class="fields" role="search" onSubmit=${submitting(() => show(draft))}>
    <${Field} label="Id starts with"><input type="search" ...${bind("search")} /><//>
    <${Field} label="Reason">${select("reason", REASONS)}<//>
    <${Field} label="Score from (%)"><input ...${score} ...${bind("min_score")} /><//>
    <${Field} label="Score to (%)"><input ...${score} ...${bind("max_score")} /><//>
    <${Field} label="Model">${select("model", models)}<//>
    ${segments.length > 0 && html`<${Field} label="Segment">${select("segment", segments)}<//>`}
    <div class="fields">
      ${check("errors", "With errors")}${check("judged", "Judged")}
      ${(hasBudgets || route.breached) && check("breached", "Over budget")}
    </div>
    <div class="tools">
      <button class="primary">Filter</button><button type="button" onClick=${clear}>Clear</button>
    </div>
  </form>`;
}

function Pager({ route, next, trail, setTrail }) {
  const turn = (cursor) => go({ ...route, cursor });
  const newer = () => route.cursor && turn(trail.get(route.cursor));
  function older() {
    if (!next) return;
    setTrail(new Map(trail).set(String(next), route.cursor));
    turn(next);
  }
  return html`<nav class="tools" aria-label="Pages">
    <button aria-disabled=${!route.cursor} onClick=${newer}>Newer</button>
    <button aria-disabled=${!next} onClick=${older}>Older</button>
  </nav>`;
}

function trouble({ breach, errors }) {
  if (breach) return html`<span title="It broke ${budgetName(breach)}"><${Badge} tone="bad">Over budget<//></span>`;
  return errors > 0 && html`<${Badge} tone="bad">${count(errors)} failed<//>`;
}

function columnsFor(route, segments) {
  const calls = (row) => html`${trouble(row)} ${count(row.calls)}`;
  return [
    {
      title: "Session",
      cell: (row) =>
        html`<a class="name" href=${link({ ...route, session: row.session })}>${row.session}</a>
          <small class="nowrap">${moment(row.started_at)}${row.judge_state === "scored" && " · judged"}</small>`,
    },
    { title: "Combo", cell: (row) => html`<${Combo} combo=${row.combo} />` },
    segments.length > 0 && { title: "Segment", cell: (row) => row.segment ?? "–" },
    { title: "Reason", cell: (row) => words(row.reason) },
    { title: "Score", numeric: true, cell: (row) => percent(row.score) },
    { title: "Cost", numeric: true, cell: (row) => dollars(row.cost_usd) },
    { title: "Latency", numeric: true, cell: (row) => seconds(row.latency_s) },
    { title: "Calls", numeric: true, cell: calls },
  ].filter(Boolean);
}

function List({ route, status, overview, ...paging }) {
  const filters = Object.entries(filtersOf(route));
  const query = [...filters.map(asked), ["cursor", route.cursor], ["limit", PAGE]];
  const page = useData(agentPath(route.agent, "/sessions", query), 10);
  const models = [...new Set(Object.values(overview.data?.roles ?? {}).flat())];
  const [segments, hasBudgets] = [Object.keys(status.segments), overview.data?.setup.budgets.length > 0];
  const isAll = !route.cursor && filters.every(([, value]) => !value);
  const show = ({ sessions, next }) =>
    html`${
      sessions.length
        ? html`<${Table} label="Sessions" columns=${columnsFor(route, segments)} rows=${sessions}
            rowKey=${(row) => row.session} />`
        : html`<${Empty} title="No session matches">
            ${isAll ? "None has come yet." : "Loosen or clear the filters."}
          <//>`
    }
      ${(next || route.cursor) && html`<${Pager} route=${route} next=${next} ...${paging} />`}`;
  return html`${!status.combos.length && isAll && html`<${FirstSession} status=${status} />`}
    <${Card} wide title="Sessions" hint="The newest first.">
      <${Filters} route=${route} models=${models} segments=${segments} hasBudgets=${hasBudgets} />
      <${Loaded} from=${page} what="the sessions">${show}<//>
      <${Dataset} agent=${route.agent} filters=${Object.fromEntries(filters.map(asked))} />
    <//>`;
}

export function Sessions(page) {
  const [trail, setTrail] = useState(new Map()); // For each cursor, the one before it.
  if (page.route.session) return html`<${Session} key=${page.route.session} route=${page.route} />`;
  return html`<${List} ...${page} trail=${trail} setTrail=${setTrail} />`;
}
