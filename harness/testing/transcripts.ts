/** Writes a transcript in the shape that builds write, for the cases that no script can make a build record. */
export class Transcript {
  lines = [];
  #parent = null;
  #time = Date.UTC(2027, 0, 1);
  fields = { isSidechain: false, sessionId: 'session', version: '2.1.358' };

  get text() {
    return `${this.lines.join('\n')}\n`;
  }

  add(record) {
    const uuid = `uuid-${this.lines.length}`;
    this.lines.push(
      JSON.stringify({
        parentUuid: this.#parent,
        ...this.fields,
        ...record,
        uuid,
        timestamp: new Date(this.#time++).toISOString(),
      }),
    );
    this.#parent = uuid;
    return this;
  }

  pause() {
    this.#time += 60_000;
    return this;
  }

  /** Goes back to just before the record on a line. */
  rewind(line) {
    this.#parent = JSON.parse(this.lines[line - 1]).parentUuid;
    return this;
  }

  say(content = 'PRIVATE prompt') {
    return this.add({ type: 'user', message: { role: 'user', content } });
  }

  reply(content = [{ type: 'text', text: 'PRIVATE answer' }], id = `msg-${this.lines.length}`) {
    return this.add({ type: 'assistant', message: { id, role: 'assistant', content } });
  }

  invoke(skill, text, args = 'PRIVATE arguments', messageId = undefined) {
    const id = `call-${this.lines.length}`;
    this.reply([{ type: 'tool_use', id, name: 'Skill', input: { skill, args } }], messageId);
    this.say([{ type: 'tool_result', tool_use_id: id, content: `Launching skill: ${skill}` }]);
    return text === undefined
      ? this
      : this.add({
          type: 'user',
          isMeta: true,
          sourceToolUseID: id,
          message: { role: 'user', content: [{ type: 'text', text }] },
        });
  }

  compact(attached) {
    this.add({ type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } });
    const skills = Object.entries(attached ?? {}).map(([name, content]) => ({ name, content }));
    return attached ? this.add({ type: 'attachment', attachment: { type: 'invoked_skills', skills } }) : this;
  }
}
