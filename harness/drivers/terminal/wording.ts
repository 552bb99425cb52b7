/** What the terminal shows. */
export const SCREEN = {
  /** The input box: a prompt sign between two rules. Its text is the first group. */
  input: /^─{3}.*─{20}.*\n[❯>][ \u00a0]?(.*(?:\n(?!─{20}).*)*)\n─{20,}/m,
  /** What parts a dialog from the conversation. */
  rule: /^[─▔]{20,}.*$/m,
  busy: /esc to interrupt|Compacting conversation|^[·✢✳✶✻✽*] \S+…/im,
  /** The window's title while the build works. */
  busyTitle: /^[◐◑◒◓\u2800-\u28ff]/,
  /** One choice of a dialog: the cursor if it is there, and the words. */
  choice: /^ +(❯ )?(?:\d\. )?((?:Yes|No|Fix with Claude|Exit and fix|Continue)\b.*)/gm,
  reasonField: /^No, /,
  agreement: /^(Yes|Continue)/,
  /** The changes to a file that a prompt shows. They are drawn late. */
  changes: /^╌{20}[\s\S]*(?=^ Do you want to (create|make this edit|overwrite))/m,
  /** A prompt is held back just after a key was pressed. */
  promptToCome: /Waiting for permission/,
  blockedByInput: /Send or clear your message to answer/,
  /** The list of subagents below the input box has the focus. */
  inAgentList: /↑\/↓ to select.*\n+❯ [●◯]/,
  permission: /Do you want to (proceed|create|make this edit|overwrite|allow)|Use skill/,
  /** A command's own page, which Escape closes. */
  panel: /esc to close|For more help/i,
  /** The tabs of `/status` and `/cost`, whose last line older builds share with dialogs. */
  tabs: /Status {2,}Config {2,}Usage/,
  /** The first line of each message, answer, output or notice. */
  entry: /^(?:[❯>●∷⚠]| {2}⎿).*/gm,
  /** A command's output, or why it did not run. */
  report:
    /⎿|^[∷⚠]|Args from|unknown (command|skill|slash command)|can only be invoked by Claude|disabled via skillOverrides/i,
  background: /Running in the background as/,
  /** A line of the menu of commands. Builds before 2.1.235 do not indent it. */
  menuEntry: /^(?: {2,}(?:❯ )?)?\/(\S+)(?: \(.*?\))? {2,}\S/gm,
  highlightedEntry: /^ {2}❯ \/(\S+)/m,
  emptyMenu: /No commands match/,
} as const;

/** The pages of `/rewind`. */
export const REWIND = {
  cursor: /^ +❯ /,
  entryStart: /^[ ❯↑↓]*(\d\. )?/,
  moreAbove: /↑ \d+ more|more above/,
  conversationOnly: 'Restore conversation',
} as const;

/** Whether a line of the debug log says that the skills were read. */
export function isScan(line: string): boolean {
  return line.includes('getSkills returning');
}
