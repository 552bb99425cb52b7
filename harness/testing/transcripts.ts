/** Writes a transcript in the shape that builds write, for the cases that no script can make a build record. */
export class Transcript {
  lines = [];
  #parent = null;
  #time = Date.UTC(2027, 0, 1);
  model = 'claude-opus-5-6';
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
    return this.add({ type: 'assistant', message: { model: this.model, id, role: 'assistant', content } });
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

  /** A read in the same reply is answered last, and what follows hangs from that. */
  invokeAmongCalls(skill, text, args = '') {
    const id = `reply-${this.lines.length}`;
    this.reply([{ type: 'tool_use', id, name: 'Read', input: {} }], id);
    const read = this.#parent;
    this.invoke(skill, text, args, id);
    this.#parent = read;
    return this.say([{ type: 'tool_result', tool_use_id: id, content: '' }]);
  }

  attach(attachment) {
    return this.add({ type: 'attachment', attachment });
  }

  list(descriptions) {
    const content = Object.entries(descriptions).map(([name, text]) => (text ? `- ${name}: ${text}` : `- ${name}`));
    return this.attach({
      type: 'skill_listing',
      content: content.join('\n'),
      names: Object.keys(descriptions),
      isInitial: true,
    });
  }

  type(skill, text, args = '') {
    this.say(
      `<command-message>${skill}</command-message>\n<command-name>/${skill}</command-name>\n<command-args>${args}</command-args>`,
    );
    return this.add({ type: 'user', isMeta: true, message: { role: 'user', content: [{ type: 'text', text }] } });
  }

  call(name, input, result, isError = false) {
    const id = `call-${this.lines.length}`;
    this.reply([{ type: 'tool_use', id, name, input }]);
    return this.say([{ type: 'tool_result', tool_use_id: id, content: result, is_error: isError }]);
  }

  /** Newer builds mark the end of their process. */
  exit() {
    this.lines.push('{"type":"cost-state"}');
    return this.pause();
  }

  compact(attached) {
    this.add({ type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } });
    const skills = Object.entries(attached ?? {}).map(([name, content]) => ({ name, content }));
    return attached ? this.add({ type: 'attachment', attachment: { type: 'invoked_skills', skills } }) : this;
  }
}

function addInvocation(transcript, { skill, by, args = '', outcome, result, batch }) {
  const text = outcome === 'note' ? `Skill /${skill} is already loaded above.` : outcome.body;
  if (text !== undefined)
    return by === 'user'
      ? transcript.type(skill, text, args)
      : transcript.invoke(skill, text, args, batch && `batch-${batch}`);
  if (by === 'user')
    return (
      outcome === 'forked' &&
      transcript.say(`/${skill}`).add({ type: 'system', subtype: 'local_command', content: '<local-command-stdout>' })
    );
  const words =
    outcome === 'forked' ? `Skill "${skill}" completed (forked execution).` : (result ?? `Unknown skill: ${skill}`);
  return transcript.call('Skill', { skill }, words, outcome === 'refused');
}

/** What a build would record of a trace of the model, which writes no transcript itself. */
export function transcriptOf({ events }, version, marksExit) {
  const transcript = new Transcript();
  transcript.fields.version = version;
  let listed = {};
  for (const [index, event] of events.entries()) {
    const isAmongReads = [index - 1, index + 1].every(
      (at) => events[at]?.name === 'Read' && events[at].batch === event.batch,
    );
    if (event.kind === 'message' && !event.text.startsWith('/')) transcript.pause().say(event.text);
    else if (event.batch && event.outcome?.body && isAmongReads)
      transcript.invokeAmongCalls(event.skill, event.outcome.body, event.args);
    else if (event.kind === 'invoke') addInvocation(transcript, event);
    else if (event.kind === 'tool') transcript.call(event.name, { file_path: event.input }, '');
    else if (event.kind === 'restart') marksExit ? transcript.exit() : transcript.pause();
    else if (event.kind === 'compact') {
      const attached = event.attached.map(({ skill, text }) => [skill, text]);
      transcript.compact(attached.length > 0 ? Object.fromEntries(attached) : undefined);
      listed = {};
    } else if (event.kind === 'context') {
      const news = Object.entries(event.descriptions).filter(([name, text]) => listed[name] !== text);
      if (news.length > 0) transcript.list(Object.fromEntries(news));
      [listed, transcript.model] = [event.descriptions, event.model];
      transcript.reply();
    }
  }
  return transcript.text;
}
