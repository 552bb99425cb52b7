import type { VNode } from 'preact';
import { familyOf, type Rule } from '../../spec/judging/rule.ts';
import { isBroken } from '../assessment.ts';
import { historyOf, type Release } from '../history.ts';
import { measuredResult } from '../measured.ts';
import { coverageText, FIRST_BISECTED, NEWEST_MEASURED, RELEASES } from '../releases.ts';
import { entryOf } from '../rule-entry.ts';
import type { Result } from '../schema/result.ts';
import { count } from '../summary.ts';
import { historyText, RANGE_HEAD, raceText, rangeRows } from '../views/rules.ts';
import { changeItem } from './changes.tsx';
import { Basis, Fact } from './details.tsx';
import { Filters, NoMatch, RuleRow } from './filters.tsx';
import { Items, Note, Prose, Table } from './parts.tsx';
import { documentOf, EvidenceDialog } from './shell.tsx';

const TICKS = 4;

/** A release is one letter, which the script reads too: a capital if it was measured. */
function letterOf(result: Result): string {
  const letter = isBroken(result) ? 'v' : result.race ? 'r' : result.verdict === 'holds' ? 'h' : 'u';
  return result.inferred ? letter : letter.toUpperCase();
}

/** Where a rule is violated its band is taller, so that nothing depends on colour. */
function Timeline({ letters }: { letters: string }): VNode {
  const paths = new Map<string, string>();
  for (const { 0: run, 1: letter = '', index } of letters.matchAll(/(.)\1*/g)) {
    const height = { v: 6, r: 4, h: 2 }[letter.toLowerCase()] ?? 0.5;
    paths.set(letter, `${paths.get(letter) ?? ''}M${index} 6v-${height}h${run.length}V6`);
  }
  return (
    <svg viewBox={`0 0 ${letters.length} 6`} preserveAspectRatio="none" aria-hidden="true">
      {[...paths].map(([letter, path]) => (
        <path key={letter} class={letter} d={path} />
      ))}
    </svg>
  );
}

function Row({ rule }: { rule: Rule }): VNode {
  const entry = entryOf(rule);
  const results = RELEASES.map((version) => measuredResult(rule, version));
  const letters = results.map(letterOf).join('');
  const recent = letters.slice(RELEASES.indexOf(FIRST_BISECTED));
  const rows = rangeRows(entry);
  return (
    <RuleRow
      rule={entry}
      more={entry.instead.join(' ')}
      differs={/h/i.test(recent) && /v/i.test(recent)}
      broken={/v$/i.test(letters)}
    >
      <td>
        <button
          type="button"
          tabIndex={-1}
          class="timeline"
          data-letters={letters}
          data-detail={rule.id}
          data-repeat={results.at(-1)?.repeat}
        >
          <Timeline letters={letters} />
          <small>
            <b class="then" /> {historyText(rule)}
          </small>
        </button>
        <template id={`detail:${rule.id}`}>
          <p class="claim">
            <Prose text={rule.claim} />
          </p>
          <dl>
            <Basis rule={entry} />
            {entry.instead.map((does) => (
              <Fact key={does} name="Instead" text={does} />
            ))}
            <Fact name="Verdict" text={entry.race && raceText(entry.race)} />
          </dl>
          {rows.length > 0 && <Table head={RANGE_HEAD} rows={rows} />}
        </template>
      </td>
    </RuleRow>
  );
}

function ReleaseNews({ release: { version, changes }, isOpen }: { release: Release; isOpen: boolean }): VNode {
  const tally = (
    [
      ['regression', 'regression', 'regressions'],
      ['fix', 'fix', 'fixes'],
      ['other', 'other change', 'other changes'],
    ] as const
  ).flatMap(([kind, one, many]) => {
    const { length } = changes.filter((change) => change.kind === kind);
    return length > 0 ? count(length, one, many) : [];
  });
  const items = changes.map((change) => ({ ...changeItem({ ...change, inferred: false }), column: undefined }));
  return (
    <details class="release" open={isOpen}>
      <summary>
        <b>{version}</b>: {tally.join(', ')}
      </summary>
      <Items items={items} />
    </details>
  );
}

function Rules({ rules, version }: { rules: readonly Rule[]; version: string }): VNode {
  const ticks = Array.from(
    { length: TICKS },
    (_, tick) => RELEASES[Math.round((tick * (RELEASES.length - 1)) / (TICKS - 1))],
  );
  return (
    <section id="rules">
      <Filters sources={rules.map(({ source }) => source.kind)} differs={`Changed since ${FIRST_BISECTED}`}>
        <label>
          On release{' '}
          <select name="release" autocomplete="off" data-usual={version}>
            {RELEASES.toReversed().map((release) => (
              <option key={release} selected={release === version}>
                {release}
              </option>
            ))}
          </select>
        </label>
      </Filters>
      <p class="legend">
        <span class="holds">low band: holds</span>
        <span class="violated">tall band: violated, headless or in the terminal</span>
        <span class="race">middle band: a race decides it</span>
        <span class="unknown">thin line: no verdict</span>
        <span>pale: inferred from the releases around it</span>
      </p>
      <div class="matrix timelines">
        <table>
          <thead>
            <tr>
              <th scope="col">
                Rule <small>Choose one for its source and history</small>
              </th>
              <th scope="col">
                <div class="ticks">
                  {ticks.map((tick) => (
                    <span key={tick}>{tick}</span>
                  ))}
                </div>
              </th>
            </tr>
          </thead>
          {[...new Set(rules.map(({ id }) => familyOf(id)))].map((family) => (
            <tbody key={family} class="family">
              <tr class="family-name">
                <th scope="rowgroup" colSpan={2}>
                  {family}
                </th>
              </tr>
              {rules
                .filter(({ id }) => familyOf(id) === family)
                .map((rule) => (
                  <Row key={rule.id} rule={rule} />
                ))}
            </tbody>
          ))}
        </table>
      </div>
      <NoMatch />
      <EvidenceDialog />
    </section>
  );
}

/** The page to publish: rules by releases, and what changed in each. */
export function sitePage(rules: readonly Rule[], version = NEWEST_MEASURED): string {
  const history = historyOf(rules);
  const content = (
    <>
      <header>
        <p>
          {count(rules.length, 'claim')} about skills, and the releases on which each is true.{' '}
          <a href="#changes">What changed in each release</a> is below.
        </p>
        <Note text={coverageText()} />
      </header>
      <Rules rules={rules} version={version} />
      <section id="changes">
        <h2>What changed in each release</h2>
        <Note
          text={`Since ${FIRST_BISECTED}. A regression is a change for the worse and a fix one for the better, in this project's judgement. In a release that is not named, none of these rules was seen to change.`}
        />
        {history.map((release, index) => (
          <ReleaseNews key={release.version} release={release} isOpen={index < 5} />
        ))}
      </section>
    </>
  );
  return documentOf("Claude Code's skills, release by release", content);
}
