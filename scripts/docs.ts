import { writeText } from '../harness/files/text-file.ts';
import { generatedFiles } from './generated/pages.ts';

for (const [file, text] of Object.entries(generatedFiles())) writeText(file, text);
