// One session: its calls, and what the judge said of it.
import { Loaded, agentPath, useData } from "../lib/api.js";
import { budgetName, count, dollars, moment, percent, plural, seconds, words } from "../lib/format.js";
import { Badge, Card, Code, Combo, Disclosure, Notice, Prose, Stat } from "../lib/parts.js";
import { link } from "../lib/route.js";
import { html, useEffect, useRef } from "../lib/view.js";

const cost = ({ cost_usd: usd, estimated }) => `${estimated ? "about " : ""}${dollars(usd)}`;

function tokens(usage) {
  const kinds = Object.entries(usage ?? {}).filter(([name, amount]) => name.endsWith("_tokens") && amount);
  const text = kinds.map(
    ([name, amount]) => `${count(amount)} ${name.slice(0, -"_tokens".length).replaceAll("_", " ")}`,
  );
  return text.length > 0 && `tokens: ${text.join(", ")}`;
}

function Consultations({ call }) {
  const asked = (call.usage?.parts ?? []).filter((part) => part.advice);
  if (!asked.length) return null;
  const usd = call.advisor_cost_usd;
  const share = usd !== null && call.cost_usd > 0 && `: ${dollars(usd)}, ${percent(usd / call.cost_usd)} of this call`;
  const line = ({ model, advice, usage }) => [model, advice === "failed" && "gave no advice", tokens(usage)];
  return html`<div>
    <p><b>${plural(asked.length, "consultation")} of its advisor</b>${share}</p>
    <ol class="hint">${asked.map((part) => html`<li>${line(part).filter(Boolean).join(" · ")}</li>`)}</ol>
  </div>`;
}

const CAUSES = {
  rate_limited: "The provider's rate limit was reached.",
  model_gone: "The provider says that it does not have this model.",
  account: "The provider refused the account's key, or its money has run out.",
  unsupported: "This model cannot serve the request.",
  bad_output: "The model's answer was malformed.",
};

const change = (entry) => entry.replace(/:(.*)/, (_, how) => ` ${how.replaceAll("_", " ")}`);

const AT_LIMIT = "The answer was cut off at the limit of tokens";
const FILTERED = "The provider's content filter stopped the answer";
const ENDINGS = [
  [/length|max_.*tokens|context_window/i, AT_LIMIT],
  [/filter|safety|guardrail|blocklist|prohibited|recitation|spii/i, FILTERED],
  [/refusal/i, "The model refused to answer"],
];
const OUTCOMES = {
  refused: "The request was refused.",
  provider_error: "The provider failed.",
  unreachable: "The provider could not be reached, or did not answer in time.",
  cut: "The provider's stream broke off before its end.",
  client_gone: "The client hung up before the answer was complete.",
  over_budget: "It was not sent, as the search's budget was spent.",
  breach: "It was not sent, as it would have broken a budget.",
};
const UNSTORED = "An error's message may quote the prompt, so it is stored only with it, as `traces.content` allows.";

/** Why a call failed or ended early, as far as that is stored. */
function Ending({ call: { outcome, cause, finish_reason: reason, error_code: code, content } }) {
  if (outcome === "ok" && !reason) return null;
  const early = reason && (ENDINGS.find(([words]) => words.test(reason))?.[1] ?? "The answer ended early");
  const hasMessage = outcome === "refused" || outcome === "provider_error";
  return html`<div class="ending ${outcome === "ok" ? "warn" : "bad"}">
    <p>
      ${cause ? (CAUSES[cause] ?? words(cause)) : OUTCOMES[outcome]}
      ${early && html` ${early} (<code>${reason}</code>).`}
      ${code && html` The error's code is <code>${code}</code>.`}
    </p>
    ${content?.error && html`<blockquote>${content.error}</blockquote>`}
    ${!content && hasMessage && html`<p class="hint"><${Prose} text=${UNSTORED} /></p>`}
  </div>`;
}

const Said = ({ label, text }) => html`<div><p class="hint">${label}</p><${Code}>${text}<//></div>`;

function Transcript({ content: { messages, reply, instructions, gap } }) {
  const said = messages.map(({ role, text }) => html`<${Said} label=${words(role)} text=${text} />`);
  const added = "The variant's instructions, added to the system prompt";
  if (gap) {
    const missing = gap.messages === null ? "Messages may be" : plural(gap.messages, "message");
    said.splice(gap.after, 0, html`<p class="gap">${missing} left out here. A long prompt's middle is not stored.</p>`);
  }
  return html`<div class="stack">
    ${instructions && html`<${Said} label=${added} text=${instructions} />`}
    ${said}
    ${reply ? html`<${Said} label="Reply" text=${reply} />` : html`<p class="hint">The reply had no text.</p>`}
  </div>`;
}

function Call({ call }) {
  const facts = [
    cost(call),
    seconds(call.latency_s),
    call.first_token_s !== null && `first token after ${seconds(call.first_token_s)}`,
    tokens(call.usage),
    call.served_model && call.served_model !== call.model && `served as ${call.served_model}`,
    call.deployment && `deployment ${call.deployment}`,
  ];
  const answered = call.finish_reason ? ["Ended early", "warn"] : ["OK", "good"];
  const [outcome, tone] = call.outcome === "ok" ? answered : [words(call.outcome), "bad"];
  return html`<li class="call stack">
    <div>
      <h3>
        <${Combo} combo=${{ [call.role]: call.model }} />
        <${Badge} tone=${tone}>${call.status} ${outcome}<//>
      </h3>
      <p>${facts.filter(Boolean).join(" · ")}</p>
      ${call.reused && html`<p>Reused from another trial of this item. Its cost counts for the combo, and was not paid again.</p>`}
      ${call.fitted.length > 0 && html`<p>Fitted to the model: ${call.fitted.map(change).join(", ")}</p>`}
      <p class="hint">${moment(call.at)} · ${call.request_id}</p>
    </div>
    <${Ending} call=${call} />
    <${Consultations} call=${call} />
    ${call.content && html`<${Disclosure} title="Prompt and reply"><${Transcript} content=${call.content} /><//>`}
  </li>`;
}

const Verdict = ({ title, state, score, reason, children }) =>
  html`<${Card} wide title=${title} tools=${html`<${Badge}>${score === null ? words(state) : percent(score)}<//>`}>
    ${reason && html`<blockquote>${reason}</blockquote>`}
    ${state === "due" && html`<p class="hint">It is judged once it has ended.</p>`}
    ${children}
  <//>`;

function Details({ found, route }) {
  const { agent } = route;
  const { trial, judge, calls, tags } = found;
  const times = `Started ${moment(found.started_at)}${found.ended_at ? `, ended ${moment(found.ended_at)}` : ""}.`;
  const named = Object.entries(found.named_scores ?? {}).map(([name, score]) => `${name} ${percent(score)}`);
  const countsAsZero = found.failed && found.score === null && found.counted && "It failed, so it counts as 0";
  const hasText = calls.some((call) => call.content);
  const breach =
    found.breach &&
    html`<${Notice} tone="bad" title="It broke ${budgetName(found.breach)}">
      A call was refused, so the session scores 0 whatever its feedback.
    <//>`;
  return html`${breach}
    <${Card} wide title=${found.session} hint=${times} tools=${html`<${Combo} large combo=${found.combo} />`}>
      <dl class="stats small">
        <${Stat} label="Score" value=${percent(found.score)}
          note=${found.feedback !== null ? `Feedback: ${percent(found.feedback)}` : countsAsZero} />
        <${Stat} label="Cost" value=${cost(found)} />
        <${Stat} label="Latency" value=${seconds(found.latency_s)} />
        <${Stat} label="Reason" value=${words(found.reason)} note=${!found.counted && "Not in the live statistics"} />
        ${found.segment && html`<${Stat} label="Segment" value=${found.segment} />`}
        ${Object.entries(found.guardrails ?? {}).map(
          ([name, score]) => html`<${Stat} label=${name} value=${percent(score)} note="Guardrail" />`,
        )}
      </dl>
      ${named.length > 0 && html`<p class="hint">Named feedback: ${named.join(", ")}</p>`}
      ${tags.length > 0 && html`<p class="hint">Tags: ${tags.join(", ")}</p>`}
    <//>
    ${judge && html`<${Verdict} title="The judge" ...${judge} />`}
    ${trial && html`<${Verdict} title="Eval item ${trial.item}" state=${trial.status} ...${trial}>
      <p><a href=${link({ agent, view: "compare", trial: found.session })}>Compare its answer side by side</a></p>
    <//>`}
    <${Card} wide title="Calls" hint=${!hasText && "No prompt or reply is stored for this session."}>
      ${route.offset && html`<p><a href=${link({ ...route, offset: null })}>Back to the first calls</a></p>`}
      <ol class="calls stack">${calls.map((call) => html`<${Call} call=${call} />`)}</ol>
      ${found.next_offset && html`<p><a href=${link({ ...route, offset: found.next_offset })}>Later calls</a></p>`}
    <//>`;
}

export function Session({ route }) {
  const query = route.offset ? `?offset=${encodeURIComponent(route.offset)}` : "";
  const session = useData(agentPath(route.agent, `/sessions/${encodeURIComponent(route.session)}${query}`), 10);
  const back = useRef();
  useEffect(() => back.current.focus({ preventScroll: true }), []); // The link that led here is gone.
  return html`<div class="wide">
      <a ref=${back} href=${link({ ...route, session: null, offset: null })}>← Back to the sessions</a>
    </div>
    <${Loaded} from=${session} what="the session">${(found) => html`<${Details} found=${found} route=${route} />`}<//>`;
}
