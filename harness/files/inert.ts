/** Look-alikes of the same length and width. */
const TWINS: Record<string, string> = { '!': 'ǃ', '@': 'ª', $: 'ƽ', '<sandbox:': '‹sandbox:' };

/** A skill's text that can run no command and attach no file. With `frozen`, its placeholders stay as written too. */
export function inert(text: string, frozen = false): string {
  return text.replace(frozen ? /[!@$]|<sandbox:/g : /[!@]|<sandbox:/g, (live) => TWINS[live] ?? live);
}
