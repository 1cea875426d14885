// The combo in service, and what it has saved.
import { Loaded } from "../lib/api.js";
import { dollars, percent, plural, range, seconds } from "../lib/format.js";
import { Card, Combo, Disclosure, Prose, Stat } from "../lib/parts.js";
import { html } from "../lib/view.js";

function basis({ source, count }, segments) {
  const own = Object.keys(segments).filter((name) => segments[name].own);
  const apart = own.length ? ` It does not serve ${own.join(", ")}, which only the saving includes.` : "";
  if (!source) return `It has not been measured yet.${apart}`;
  return `Means of ${plural(count, source === "live" ? "live session" : "eval item")}, with 95% intervals.${apart}`;
}

function Figures({ champion, savings }) {
  const stat = (label, interval, write) =>
    html`<${Stat} label=${label} value=${write(interval?.mean)} note=${range(interval, write)} />`;
  const spent = savings.eval_usd + savings.judge_usd;
  const less = `${dollars(savings.gross_usd)} less ${dollars(spent)} for evals and judge`;
  const sum = savings.net_usd !== null && spent > 0 ? less : "Against the first champion";
  return html`<dl class="stats">
      ${stat("Score", champion.score, percent)} ${stat("Cost a session", champion.cost_usd, dollars)}
      ${stat("Latency", champion.latency_s, seconds)}
      <${Stat} label="Saved, net" value=${dollars(savings.net_usd)} note=${sum}
        tone=${savings.net_usd > 0 ? "good" : ""} />
    </dl>
    <${Disclosure} title="How the saving is worked out">
      <p><${Prose} text=${savings.note} /></p>
      <p>First champion: <${Combo} combo=${savings.first_champion} /></p>
      <dl class="stats small">
        <${Stat} label="Its cost a session" value=${dollars(savings.baseline_cost_usd)} />
        <${Stat} label="Saved on ${plural(savings.sessions, "session")}" value=${dollars(savings.gross_usd)} />
        <${Stat} label="Spent on evals" value=${dollars(savings.eval_usd)} />
        <${Stat} label="Spent on the judge" value=${dollars(savings.judge_usd)} />
      </dl>
    <//>`;
}

export function Champion({ status, overview }) {
  const combo = html`<${Combo} large combo=${overview.data?.champion.combo ?? status.champion} />`;
  const hint = overview.data && basis(overview.data.champion, status.segments);
  return html`<${Card} wide title="Champion" hint=${hint} tools=${combo}>
    <${Loaded} from=${overview} what="its figures">${(data) => html`<${Figures} ...${data} />`}<//>
  <//>`;
}
