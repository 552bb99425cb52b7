import picocolors from 'picocolors';
import { type Block, type Cell, type Tone, textOf, visible } from './blocks.ts';

export interface TerminalOptions {
  colour: boolean;
  /** A table's last column is cut to fit this many. */
  columns?: number;
}

type Paint = (text: string, tone?: Tone) => string;

function tableLines({ head, rows }: Extract<Block, { rows: unknown }>, paint: Paint, columns = Infinity): string[] {
  const all = [...(head ? [head.map((text): Cell => ({ text, tone: 'faint' }))] : []), ...rows];
  const texts = all.map((row) => row.map((cell) => visible(textOf(cell))));
  const widths = (texts[0] ?? []).map((_, column) =>
    texts.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const room = Math.max(
    30,
    widths.slice(0, -1).reduce((left, width) => left - width - 2, columns - 2),
  );
  return all.map((row, index) => {
    const cells = row.map((cell, column) => {
      const text = texts[index]?.[column] ?? '';
      const fitted =
        column < row.length - 1
          ? text.padEnd(widths[column] ?? 0)
          : text.length > room
            ? `${text.slice(0, room - 1)}…`
            : text;
      return paint(fitted, typeof cell === 'string' ? undefined : cell.tone);
    });
    return `  ${cells.join('  ')}`.trimEnd();
  });
}

export function toTerminal(blocks: readonly Block[], { colour, columns }: TerminalOptions): string {
  const colours = picocolors.createColors(colour);
  const tones = { good: colours.green, bad: colours.red, warning: colours.yellow, faint: colours.dim };
  const paint: Paint = (text, tone) => (tone ? tones[tone](text) : text);
  const lines = blocks.flatMap((block) => {
    if ('heading' in block) return ['', colours.bold(visible(block.heading))];
    if ('text' in block) return paint(visible(block.text), block.tone);
    if ('rows' in block) return tableLines(block, paint, columns);
    if ('code' in block)
      return block.code
        .trimEnd()
        .split('\n')
        .map((line) => `    ${visible(line)}`);
    const command = block.command ? [paint(`repeat:   ${visible(block.command)}`, 'faint')] : [];
    return [
      '',
      paint(visible(block.item), block.tone),
      ...[...block.lines.map(visible), ...command].map((line) => `    ${line}`),
    ];
  });
  return `${lines.join('\n').replace(/^\n/, '')}\n`;
}
