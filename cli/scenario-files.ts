import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { readScenario } from '../harness/files/scenario-file.ts';
import { fileError, writeText } from '../harness/files/text-file.ts';
import { invariantsNamedBy, type NamedScenario } from '../properties/run-scenarios.ts';

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files = globSync('**/*.{yaml,yml}', { cwd: path, ignore: '**/node_modules' }).sort();
  if (files.length === 0) throw new Error(`${path}: no scenario files in this folder`);
  return files.map((file) => join(path, file));
}

/** Reads them all before any runs, so that a mistake in the last does not wait for the first. */
export function readScenarios(paths: readonly string[]): NamedScenario[] {
  return [...new Set(paths.flatMap(filesAt))].map((name) => {
    const scenario = readScenario(name);
    try {
      invariantsNamedBy(scenario);
    } catch (error) {
      throw fileError(name, error);
    }
    return { name, scenario };
  });
}

/** Saves under a name that no file in the folder has, unless that file has the same text. */
export function saveScenario(folder: string, name: string, text: string): string {
  mkdirSync(folder, { recursive: true });
  const stem = name.replace(/[^\w.]+/g, '-').slice(0, 80);
  for (let number = 1; ; number++) {
    const file = join(folder, `${stem}${number > 1 ? `-${number}` : ''}.yaml`);
    if (existsSync(file) && readFileSync(file, 'utf8') !== text) continue;
    writeText(file, text);
    return file;
  }
}
