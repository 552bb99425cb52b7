import { h, type VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { visible } from './blocks.ts';

export interface TestCase {
  group: string;
  name: string;
  problem?: { kind: 'failure' | 'error' | 'skipped'; message: string; details?: string[] };
}

export interface Suite {
  name: string;
  cases: TestCase[];
}

function totals(cases: readonly TestCase[]): Record<string, number> {
  const having = (kind: string): number => cases.filter(({ problem }) => problem?.kind === kind).length;
  return { tests: cases.length, failures: having('failure'), errors: having('error'), skipped: having('skipped') };
}

function element(tag: string, attributes: Record<string, unknown>, ...children: unknown[]): VNode {
  return h(tag, attributes, ...(children as VNode[])) as VNode;
}

function caseElement({ group, name, problem }: TestCase): VNode {
  const detail =
    problem && element(problem.kind, { message: visible(problem.message) }, problem.details?.map(visible).join('\n'));
  return element('testcase', { classname: visible(group), name: visible(name) }, detail);
}

export function toJunit(suites: readonly Suite[]): string {
  const elements = suites.map(({ name, cases }) =>
    element('testsuite', { name: visible(name), ...totals(cases) }, cases.map(caseElement)),
  );
  const root = element(
    'testsuites',
    { name: 'skill-conformance', ...totals(suites.flatMap(({ cases }) => cases)) },
    elements,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${renderToString(root)
    .replaceAll(']]>', ']]&gt;')
    .replace(/<test(case|suite) /g, '\n$&')}\n`;
}
