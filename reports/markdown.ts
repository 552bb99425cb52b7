import { type Block, type Cell, textOf, visible } from './blocks.ts';

/** Also breaks what GitHub would turn into a mention, an issue's number or a link. */
export function markdownText(text: string): string {
  return visible(text)
    .replace(/[\\`*_[\]|~$]|^[-+]|(?<=^\d+)[.)]|(?<=\w):(?=\/\/)|(?<=www)\./g, '\\$&')
    .replace(/[&<>@#]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function fenced(lines: string[]): string {
  const longest =
    lines
      .join('\n')
      .match(/`+/g)
      ?.reduce((most, run) => Math.max(most, run.length), 2) ?? 2;
  const fence = '`'.repeat(longest + 1);
  return [`${fence}text`, ...lines.map(visible), fence].join('\n');
}

function tableOf({ head, rows }: Extract<Block, { rows: unknown }>): string {
  const names = head ?? rows[0]?.map(() => '') ?? [];
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const cell = (value: Cell): string =>
    typeof value !== 'string' && value.tone === 'bad' ? `**${markdownText(value.text)}**` : markdownText(textOf(value));
  return [line(names.map(markdownText)), line(names.map(() => '---')), ...rows.map((row) => line(row.map(cell)))].join(
    '\n',
  );
}

export function toMarkdown(blocks: readonly Block[]): string {
  const parts = blocks.map((block) => {
    if ('heading' in block) return `### ${markdownText(block.heading)}`;
    if ('text' in block) return markdownText(block.text);
    if ('rows' in block) return tableOf(block);
    if ('code' in block) return fenced(block.code.trimEnd().split('\n'));
    const lines = [...block.lines, ...(block.command ? [`repeat:   ${block.command}`] : [])];
    return `**${markdownText(block.item)}**${lines.length > 0 ? `\n\n${fenced(lines)}` : ''}`;
  });
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
