// How well the judge agrees with people, each combo's corrected score, and the sessions on which they differ.
import { Loaded, agentPath, useData } from "../lib/api.js";
import { count, moment, percent, plural, points, range, sameCombo } from "../lib/format.js";
import { Card, Combo, Empty, Stat, Table, measured } from "../lib/parts.js";
import { link } from "../lib/route.js";
import { html } from "../lib/view.js";

const decimals = (value) => value?.toFixed(2).replace("-", "−") ?? "–";

const Figure = ({ label, of, write, about }) =>
  html`<${Stat} label=${label} value=${write(of?.mean)} note=${[range(of, write), about].filter(Boolean).join(" · ")} />`;

export function JudgeFigures({ status: { agent, judge, combos, key } }) {
  const { against_labels: labels, against_feedback: feedback } = judge;
  const judged = (row) => combos.find(({ combo }) => sameCombo(combo, row.combo))?.judge.score;
  const columns = [
    { title: "Combo", cell: (row) => html`<${Combo} combo=${row.combo} />` },
    { title: "Labels", numeric: true, cell: (row) => count(row.labels) },
    { title: "Judge's score", numeric: true, cell: (row) => percent(judged(row)) },
    measured("Corrected score", (row) => row.corrected_score, percent),
    measured("Agreement", (row) => row.check?.agreement, percent),
    measured("Bias", (row) => row.check?.bias, points),
  ];
  const hint = "Random labels correct the judge's scores. Feedback is volunteered, so it is only a check. 95% intervals.";
  const invitation = html`<a href=${link({ agent, view: "review" })}>Label some sessions</a>.`;
  return html`<${Card} wide title="The judge against people" hint=${hint}>
    <dl class="stats small">
      <${Figure} label="Agrees with labels" of=${labels?.agreement} write=${percent}
        about=${`on ${plural(labels?.sessions ?? 0, "session")}`} />
      <${Figure} label="Kappa" of=${labels?.kappa} write=${decimals} about="0 is chance" />
      <${Figure} label="Bias, in points" of=${labels?.bias} write=${points} about="above 0 is too kind" />
      <${Figure} label="Agrees with feedback" of=${feedback?.agreement} write=${percent}
        about=${`on ${plural(feedback?.sessions ?? 0, "session")}`} />
    </dl>
    ${judge.combos.length > 0 && html`<${Table} label="Corrected scores" columns=${columns} rows=${judge.combos} first=${6} />`}
    ${!judge.labels && html`<p>Nobody has checked this judge. ${!key?.read_only && invitation}</p>`}
  <//>`;
}

/** The overview's panel. */
export const Judge = ({ status }) => status.judge && html`<${JudgeFigures} status=${status} />`;

export function Disagreements({ status: { agent, judge } }) {
  const found = useData(agentPath(agent, "/review/disagreements"), 15, JSON.stringify(judge.against_labels));
  const entry = (row) =>
    html`<li class="call stack" key=${row.session}>
      <div>
        <h3>Labelled ${row.label >= 0.5 ? "good" : "bad"}${row.labelled_by && ` by ${row.labelled_by}`}, but the judge gave ${percent(row.judge_score)}</h3>
        <p class="hint">
          <a href=${link({ agent, view: "sessions", session: row.session })}>${row.session}</a> · ${moment(row.started_at)}
        </p>
      </div>
      <${Combo} combo=${row.combo} />
      ${row.reason ? html`<blockquote>${row.reason}</blockquote>` : html`<p class="hint">No reason is stored.</p>`}
    </li>`;
  const none = html`<${Empty} title="No disagreement">
    ${judge.against_labels ? "The judge agrees with every label so far." : "No labelled session has a verdict yet."}
  <//>`;
  const hint = html`Each has the judge's reason. <code>rolecast judge --rubric</code> tries a better rubric on them.`;
  return html`<${Card} wide title="Where they disagree" hint=${hint}>
    <${Loaded} from=${found} what="the disagreements">
      ${(rows) => (rows.length ? html`<ol class="calls stack">${rows.map(entry)}</ol>` : none)}
    <//>
  <//>`;
}
