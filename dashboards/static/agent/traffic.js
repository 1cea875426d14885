// Live sessions by combo, or how to send the first one.
import { gatewayUrl, storedKey } from "../lib/api.js";
import { count, dollars, percent, sameCombo, seconds } from "../lib/format.js";
import { Card, Combo, Empty, Prose, Table } from "../lib/parts.js";
import { html } from "../lib/view.js";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function curl(path, body, ...headers) {
  if (storedKey()) headers.push("Authorization: Bearer CLIENT_KEY");
  const options = [...headers.map((header) => `-H ${quoted(header)}`), `-d ${quoted(JSON.stringify(body))}`];
  return [`curl ${quoted(gatewayUrl() + path)}`, ...options].join(" \\\n  ");
}

export const feedbackCommand = (agent) => curl("v1/feedback", { agent, session: "first", score: 1 });

export function FirstSession({ status: { agent, champion } }) {
  const body = { model: `${agent}/${Object.keys(champion)[0]}`, messages: [{ role: "user", content: "Hello" }] };
  const command = `${curl("v1/chat/completions", body, "X-Session-Id: first")}\n\n${feedbackCommand(agent)}`;
  return html`<${Card} wide title="Live traffic">
    <${Empty} title="No session yet" command=${command}>
      Name a role as the model and send a session id. Then score the session.
    <//>
  <//>`;
}

export function Traffic({ status }) {
  const others = status.shares.reduce((sum, { share }) => sum + share, 0);
  const shareOf = (combo) =>
    sameCombo(combo, status.champion) ? 1 - others : status.shares.find((each) => sameCombo(each.combo, combo))?.share;
  const columns = [
    { title: "Combo", cell: (row) => html`<${Combo} combo=${row.combo} />` },
    { title: "Gets now", numeric: true, cell: (row) => percent(shareOf(row.combo)) },
    { title: "Sessions", numeric: true, cell: (row) => count(row.sessions) },
    { title: "Scored", numeric: true, cell: (row) => count(row.scored) },
    { title: "Score", numeric: true, cell: (row) => percent(row.score) },
    { title: "Cost a session", numeric: true, cell: (row) => dollars(row.cost_usd) },
    { title: "Latency", numeric: true, cell: (row) => seconds(row.latency_s) },
  ];
  return html`<${Card} wide title="Live traffic" hint=${html`<${Prose} text=${status.outlook.summary} />`}>
    <${Table} label="Live traffic by combo" columns=${columns} rows=${status.combos} first=${6} />
  <//>`;
}
